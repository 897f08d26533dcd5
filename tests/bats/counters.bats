# --counter: what is recorded at each event.

load ../lib/common
load ../lib/markers

setup_file() {
	export TOUCH=$BATS_FILE_TMPDIR/touch_pages
	cc -O1 -I "$ROOT/preload/include" -o "$TOUCH" "$ROOT/tests/programs/touch_pages.c"
}

# counted COUNTER LOCATION: prints the count of that interval.
counted() {
	phasetrace aggregate --json --top 100 --counter "$1" phasetrace.data |
		jq -e --arg place "$2" '.largest_durations[] | select(.location == $place).value'
}

# counts_faults COUNTER: each phase has one for each page that it touches.
counts_faults() {
	phasetrace run -q --repeat 2 --counter "$1" sh -c '"$@"; :' - "$TOUCH" few 300 1000 many 2000 1000
	counted "$1" few | holds '. >= 300 and . < 320'
	counted "$1" many | holds '. >= 2000 and . < 2020'
}

@test "page-faults counts each phase's" {
	counts_faults page-faults
}

@test "so does a perf event, on the path that instructions take" {
	need_perf
	counts_faults perf-page-faults
}

@test "cpu leaves out the time that a phase sleeps" {
	phasetrace run -q --repeat 2 --counter cpu "$TOUCH" asleep 0 200000 busy 5000 0
	counted cpu asleep | holds '. < 5e7'
	counted cpu busy | holds '. > 1e6'
}

@test "threads, forks and execs run as usual under a perf event" {
	need_perf
	build_flows
	local way
	for way in end-threads fork tiny-stack; do
		PHASETRACE_COUNTER=perf-page-faults same_with outer "$FLOWS" "$way"
		report_holds '.notes == []'
	done
}

@test "a program may close the counter's descriptor and use its number" {
	need_perf
	phasetrace run -q --counter perf-page-faults bash -c 'echo kept >file
		exec 512>&- 512<file; (:); cat <&512' >out
	[[ $(<out) == kept ]]
}

@test "the library alone ignores an unknown counter, and says so" {
	PHASETRACE_COUNTER=cycles PHASETRACE_OUTPUT=phasetrace.data LD_PRELOAD=$LIBRARY "$TOUCH" work 1 0
	report_holds '(.notes | any(test("no counter called cycles"))) and .phases != []'
}
