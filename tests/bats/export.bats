#!/usr/bin/env bats
# What the formats of `export` hold, and what its options leave out.
# shellcheck disable=SC2016 # jq has variables of its own

load ../lib/common
load ../lib/export

FORMATS=(json chrome html csv folded otlp)

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export TRACE=$PWD/project.data MODEL=$PWD/model.json
	record_project "$TRACE"
	phasetrace export -o "$MODEL" "$TRACE"
}

chrome_holds() {
	"$SANITIZED" export --format chrome "${@:2}" |
		holds "\$model[0] as \$model | .traceEvents | $1" --slurpfile model "$MODEL"
}

# Of any two slices on a track, one holds the other or they do not meet.
NESTS='map(select(.ph == "X")) | group_by([.pid, .tid]) | all(. as $track | all(. as $a |
	all($track[]; .ts <= $a.ts or .ts >= $a.ts + $a.dur or .ts + .dur <= $a.ts + $a.dur)))'

@test "json has every key of the interface" {
	holds '.schema == 1 and (.processes + .phases + .gc | length > 15) and
		all(.processes[]; ["id", "parent", "pid", "host", "exe", "tool", "role", "unit", "argv", "cwd",
			"start_ns", "wall_ns", "self_ns", "cpu_ns", "max_rss_bytes", "parent_rss_bytes",
			"parent_rss_end_bytes", "exit_code", "signal", "forked", "opaque", "spawn_stack"] - keys == []) and
		all(.phases[]; ["process", "thread", "name", "args", "start_ns", "wall_ns", "self_ns", "gc_ns",
			"cpu_ns", "user_ns", "idle_ns", "allocated_bytes", "heap_bytes", "retained_bytes",
			"rss_start_bytes", "rss_end_bytes"] - keys == []) and
		(.gc | map(keys) == [["cause", "name", "process", "start_ns", "wall_ns"]])' <"$MODEL"
}

@test "chrome: every process is a slice at its own time, and slices nest in named lanes" {
	chrome_holds '(map(select(.ph == "X" and .args.pid)) | INDEX(.args.process)) as $slices |
		all($model.processes[]; $slices[.id | tostring] as $slice |
			($slice.ts * 1000 - .start_ns | fabs) < 250 and ($slice.dur * 1000 - .wall_ns | fabs) < 250)' "$TRACE"
	chrome_holds "$NESTS" "$TRACE"
	chrome_holds '(map(select(.name == "thread_name") | [.pid, .tid]) | sort) ==
		(map(select(.ph == "X") | [.pid, .tid]) | unique)' "$TRACE"
}

@test "chrome: a phase lies in its process, and a child in the phase that ran it" {
	chrome_holds 'map(select(.ph == "X")) | INDEX(.name) |
		[.staged, .generate, .link, .touch] | . as $stack | all(range(1; 4); $stack[. - 1] as $outer | $stack[.] |
			.tid == $outer.tid and .ts >= $outer.ts and .ts + .dur <= $outer.ts + $outer.dur)' "$TRACE"
}

@test "chrome: each spawn has an arrow, and memory has a counter" {
	chrome_holds 'map(select(.cat == "spawn")) | group_by(.id) |
		all(map(.ph) == ["s", "f"] and .[0].ts <= .[1].ts) and
		length == ($model | INDEX(.processes[]; .id) as $all |
			[.processes[] | select(.parent and $all[.parent | tostring].pid != .pid)] | length)' "$TRACE"
	chrome_holds 'map(select(.ph == "C" and (.name | test("RSS"))).args.bytes) | max > 1e6' "$TRACE"
}

@test "chrome: phasetrace reads its own export back" {
	phasetrace export -o build.trace.json "$TRACE"
	"$SANITIZED" export --format json build.trace.json | holds '. as $back |
		(.gc | length) == 1 and
		all($model[0].phases[] | select(.start_ns); . as $phase | any($back.phases[];
			.name == $phase.name and .args == $phase.args and (.wall_ns - $phase.wall_ns | fabs) < 250)) and
		any(.phases[]; .name == "cc1 one.c")' --slurpfile model "$MODEL"
}

@test "folded: the stacks of a serial run add up to its wall time" {
	write_hello
	phasetrace run -q --phases -- cc hello.c
	"$SANITIZED" export --format folded >stacks
	run ! grep -Ev '^[^;]+(;[^;]+)* [0-9]+$' stacks
	grep -q '^gcc;cc1;hello.c;parsing ' stacks
	export_holds ".processes[0].wall_ns == $(awk '{ sum += $NF } END { printf "%.0f", sum }' stacks)"
}

@test "folded: a child is charged to the phase that ran it" {
	phasetrace export --format folded "$TRACE" | grep -q '^make;.*staged;generate;link;touch [0-9]*$'
}

@test "a profile with only CPU times gives stacks, and a warning instead of a timeline" {
	local profile=$ROOT/tests/fixtures/profiles/ghc_timings/dump.txt
	export_holds "[.phases[].cpu_ns] | add == $(phasetrace export --format folded "$profile" |
		awk '{ sum += $NF } END { printf "%.0f", sum }')" "$profile"
	run -0 phasetrace export -o empty.trace.json "$profile"
	[[ $output == *'no phase has a start time'* ]]
}

@test "csv: SQLite finds the report's totals in it" {
	need sqlite3
	"$SANITIZED" export -o build.csv "$TRACE"
	[[ $(sql build.csv 'select count(*) from t') == "$(jq '.processes + .phases | length' "$MODEL")" ]]
	diff <(sql build.csv "select tool, sum(count), sum(self_ns), sum(cpu_ns) from t
		where kind = 'process' group by tool order by tool") \
		<(phasetrace report --json "$TRACE" |
			jq -r '.tools | sort_by(.tool)[] | [.tool, .count, .self_ns, .cpu_ns] | join("|")')
	[[ $(sql build.csv "select tool, args from t where name = 'generate'") == 'staged|tables' ]]
}

@test "csv: every run of every trace has a number" {
	need sqlite3
	phasetrace run -q --repeat 3 -- true
	phasetrace export -o runs.csv phasetrace.data "$TRACE"
	[[ $(sql runs.csv "select group_concat(run || tool) from t where kind = 'process' and parent = ''") == 1true,2true,3true,4make ]]
}

@test "csv: a compiler's own profile joins the process that wrote it" {
	need sqlite3 clang
	write_hello
	phasetrace run -q -- clang -c -ftime-trace -ftime-trace-granularity=0 hello.c
	phasetrace export -o both.csv phasetrace.data hello.json
	[[ $(sql both.csv "select distinct run, tool from t where name = 'Frontend'") == '1|clang' ]]
}

@test "traces of two machines stay apart" {
	need sqlite3
	write_hello
	record_on north north.data cc -c hello.c
	record_on south south.data cc hello.c
	set -- north.data south.data

	export_holds '[.processes[] | select(.role == "link" or .role == "compile") | .host + " " + .role] | sort ==
		["north compile", "south compile", "south link"]' "$@"
	chrome_holds 'INDEX(.[] | select(.name == "process_name"); .pid) as $hosts |
		map(select(.cat == "compile") | $hosts[.pid | tostring].args.name) | sort == ["north", "south"]' "$@"
	chrome_holds "$NESTS" "$@"
	[[ $(phasetrace export --format folded "$@" | grep -o '^.*;cc1' | sort | xargs) == 'north;gcc;cc1 south;gcc;cc1' ]]
	phasetrace export --format html "$@" | grep '^{"run"' |
		holds '.strings as $strings | .jobs | map($strings[.[1]]) == ["north", "south"]'
	phasetrace export -o both.csv "$@"
	[[ $(sql both.csv "select host from t where tool = 'cc1' order by host" | xargs) == 'north south' ]]
}

@test "--min-duration leaves out what is short, and keeps the tree whole" {
	local least
	phasetrace run -q -- sh -c 'env true; env sleep 0.5; :'
	least=$(phasetrace export --format json | jq '.processes[] | select(.tool == "sleep").wall_ns')
	set -- --min-duration "${least}ns" phasetrace.data

	export_holds '.processes | length == 2 and .[1].tool == "sleep" and .[1].parent == .[0].id' "$@"
	chrome_holds 'map(select(.ph == "X").args.process) | length == 2' "$@"
	[[ $(phasetrace export --format csv "$@" | wc -l) == 3 ]]
	[[ $(phasetrace export --format folded "$@" | wc -l) == 2 ]]
	for format in "${FORMATS[@]}"; do
		"$SANITIZED" export --format "$format" --min-duration 1000s -o nothing "$TRACE"
	done
}

@test "--redact leaves out arguments and home directories, but no time or file name" {
	mkdir -p alice/work
	cd alice/work
	write_hello
	build_staged ../staged
	printf '%s\n' 'all: a b c' 'a:; cc -DKEY=hunter2 -c $(CURDIR)/hello.c -o $(HOME)/hello.o' \
		'b:; $(HOME)/staged pass hunter2 true /home/bob/x' 'c:; sleep 0.2 && : hunter2' >Makefile
	export HOME=$BATS_TEST_TMPDIR/alice
	phasetrace run -q --phases --stacks -- make -s -j2 PASSWORD=hunter2
	phasetrace export --format html | grep -c hunter2

	for home in "$HOME" /elsewhere; do
		for format in "${FORMATS[@]}"; do
			HOME=$home "$SANITIZED" export --redact --format "$format" -o shared
			run ! grep -Eo '.{0,40}(hunter2|alice|/bob).{0,40}' shared
			grep -q 'hello\.c' shared
		done
	done
	local times='.processes, .phases | map([.tool, .name, .start_ns, .wall_ns, .cpu_ns])'
	diff <(phasetrace export --format json | jq "$times") <(phasetrace export --redact --format json | jq "$times")
}

@test "--redact finds a home below the directory of the build" {
	mkdir alice
	(cd alice && write_hello)
	phasetrace run -q -- cc -c alice/hello.c
	HOME=$PWD/alice export_holds '.processes | map(.unit) | unique == ["~/hello.c"]' --redact
}
