#!/usr/bin/env bats
# Programs behave the same traced and untraced, and every child is recorded.

load ../lib/common

# cases_pass WRAPPER...: the wrapper records into ../trace.
cases_pass() {
	export BUILT=$BATS_FILE_TMPDIR CASE_TIMEOUT=60
	export COUNT_LEAVES='phasetrace report --json ../trace |
		jq "[.tools[] | select(.tool == \"leaf\").count] | add // 0"'

	run -0 "$ROOT/tests/transparency/run-cases" "$ROOT/tests/transparency/cases" -- "$@"
	sed -n 's/^SKIP /# skipped case /p' <<<"$output" >&3
}

@test "every case passes under run" {
	cases_pass phasetrace run -q -o ../trace --
}

@test "every case passes with --files" {
	cases_pass phasetrace run -q -o ../trace --files --
}

@test "every case passes under the library alone" {
	cases_pass env LD_PRELOAD="$LIBRARY" PHASETRACE_OUTPUT=../trace
}

@test "every case passes with phases, stacks and markers on what it calls" {
	cases_pass phasetrace run -q -o ../trace --phases --stacks \
		--marker main --marker write --marker waitpid --marker leaf_path --
}
