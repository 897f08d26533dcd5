#!/usr/bin/env bats
# Traces that every release must open: those of earlier ones, and extreme ones.
# shellcheck disable=SC2016 # jq expands them

load ../lib/common

# NAME.json.gz is the export by the release that wrote NAME.data, less the spawn
# stacks, whose names depend on the reader's machine.
@test "a trace of each format version opens whole" {
	for trace in "$ROOT"/tests/fixtures/traces/*.data; do
		"$SANITIZED" report --json "$trace" | holds '.coverage.damaged_bytes == 0'
		"$SANITIZED" export --format json "$trace" | holds '. as $now | $stored[0]
			| (.processes | length) > 5 and all(paths(type | IN("array", "object") | not) as $path
				| getpath($path) | . == null or . == ($now | getpath($path)); .)' \
			--slurpfile stored <(gzip -cd "${trace%.data}.json.gz")
	done
}

@test "the format version that the library writes has a fixture" {
	phasetrace run -q true
	version=$(($(od -An -j3 -N1 -tu1 phasetrace.data)))
	cmp -n 4 phasetrace.data "$ROOT/tests/fixtures/traces/v$version-run.data"
}

@test "a chain of 100,000 processes fits a small stack in every command" {
	"$BUILD/made_up_trace" nest 100000 >phasetrace.data
	ulimit -s 512
	report_holds '.coverage.processes == 100000'
	for command in report 'report --tree' 'report --by unit' 'simulate --jobs 2' \
		'aggregate phasetrace.data phasetrace.data' 'export --format '{json,html,chrome,folded,csv}; do
		# shellcheck disable=SC2086 # several words
		phasetrace $command >output
		[[ -s output ]]
	done
}
