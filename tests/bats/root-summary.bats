#!/usr/bin/env bats
# The library with no launcher: what the root prints and leaves behind.
# shellcheck disable=SC2016,SC2154 # sh expands them; bats sets stderr

load ../lib/common
load ../lib/launch

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir temporary
	write_hello
}

preloaded() {
	env TMPDIR="$PWD/temporary" LD_PRELOAD="$LIBRARY" "$@"
}

summaries_in() {
	grep -c 'Linker wait' <<<"$1"
}

@test "cc prints one summary on stderr, and names a private trace" {
	run -0 --separate-stderr preloaded cc hello.c
	[[ -z $output && $(./a.out) == hello && $(summaries_in "$stderr") == 1 ]]
	trace=$(echo temporary/*)
	says cc1 "$stderr"
	says "${trace##*/}" "$stderr"
	[[ $(stat -c %a "$trace") == 600 ]]
	report_holds '[.tools[].tool] | contains(["cc1", "as"])' "$trace"
	report_holds '.links | length == 1' "$trace"
}

@test "twelve roots at once append to one trace, in silence" {
	for job in {1..12}; do
		preloaded PHASETRACE_OUTPUT=phasetrace.data cc -o "$job" hello.c 2>>errors &
		jobs+=($!)
	done
	wait "${jobs[@]}"
	[[ ! -s errors && $(runs_of cc1) == 12 && $(runs_of as) == 12 ]]
	report_holds '.runs == 1 and (.links | length) == 12 and .coverage.damaged_bytes == 0'
}

@test "a root that builds nothing says nothing and leaves nothing" {
	for command in ls 'env ls' 'cat hello.c' 'sh -c :'; do
		read -ra words <<<"$command"
		run -0 preloaded "${words[@]}"
		[[ $output == "$("${words[@]}")" && -z $(ls temporary) ]]
	done
}

@test "a failing root keeps its status and still gets its summary" {
	echo 'int main(' >broken.c
	run -1 preloaded cc broken.c
	says 'error*exit 1' "$output"
}

@test "the duty passes along a chain, and to no fork" {
	run -0 preloaded bash -c '(cc hello.c; exit); cc hello.c'
	[[ $(summaries_in "$output") == 1 && $(runs_of cc1 temporary/*) == 2 ]]
}

@test "a root that closes stderr as it exits still prints" {
	run -0 --separate-stderr preloaded xargs cc <<<hello.c
	[[ $(summaries_in "$stderr") == 1 ]]
}

@test "the summary goes into no file that took stderr's place" {
	preloaded sh -c 'cc hello.c; exec 2>taken' 2>original
	[[ ! -s taken ]]
}

@test "a closed pipe on stderr does not change the status" {
	mkfifo pipe
	: <pipe &
	exec {writer}>pipe
	wait $!
	preloaded cc hello.c 2>&"$writer"
}

@test "PHASETRACE_SUMMARY turns the summary on and off" {
	run -0 preloaded PHASETRACE_SUMMARY=0 cc hello.c
	[[ -z $output ]]
	run -0 preloaded PHASETRACE_SUMMARY=1 PHASETRACE_OUTPUT=trace sh -c 'cc hello.c; :'
	[[ $(summaries_in "$output") == 1 ]]
}

@test "without the command beside it, the library only records" {
	cp "$LIBRARY" .
	LIBRARY=$PWD/libphasetrace.so run -0 preloaded cc hello.c
	[[ $(./a.out) == hello && $(runs_of cc1 temporary/*) == 1 ]]
}
