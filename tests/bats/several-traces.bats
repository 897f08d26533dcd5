#!/usr/bin/env bats
# Traces given together, and traces that ask for too much reading.
# shellcheck disable=SC2016,SC2154 # sh expands them; bats sets stderr

load ../lib/common

@test "traces of separate builds have no common critical path, and no steps that waited" {
	local name
	for name in a b c d e; do
		phasetrace run -q -o "$name" sleep 0.1
	done
	report_holds '.coverage.processes == 5 and .findings == [] and (.critical_path | length) == 0' a b c d e
	run -0 phasetrace report --critical-path a b
	[[ $output == *'separate builds'* ]]
}

# With the library alone, it is `report` that reads the build tree.
trace_alone() {
	LD_PRELOAD=$LIBRARY PHASETRACE_OUTPUT=$PWD/phasetrace.data "$@"
}

@test "a dependency file that many commands name is read once" {
	need strace
	printf '#!/bin/sh\n' >cc && chmod +x cc
	ln -s . here
	trace_alone sh -c 'for dir in . here here/here; do ./cc -c a.c -MD -MF $dir/a.d; done; echo "a.o: a.c" >a.d'
	strace -f -o calls -e trace=open,openat phasetrace report >/dev/null
	[[ $(grep -c 'a\.d"' calls) == 1 ]]
}

@test "a small trace cannot ask for hundreds of megabytes of dependency files" {
	printf '#!/bin/sh\n' >cc && chmod +x cc
	trace_alone sh -c 'for n in $(seq 100); do ./cc -c a.c -MD -MF $n.d; done'
	truncate -s 4M {1..100}.d
	run -0 --separate-stderr phasetrace report
	[[ $stderr == *'skipped some dependency files'* ]]
}

@test "a compressed file that expands without end is refused" {
	{ echo '{"traceEvents":[' && head -c 50M /dev/zero | tr '\0' ' '; } | gzip >bomb.gz
	run -2 phasetrace report bomb.gz
	[[ $output == *'bomb.gz: '*'expands to over 400 times'* ]]
}

@test "a trace counts once, by any path and in any copy" {
	phasetrace run -q -o trace --repeat 2 true
	ln -s trace link
	gzip <trace >copy.gz
	report_holds '.coverage.processes == 1 and (.critical_path | length) == 1' trace ./trace link copy.gz
	phasetrace diff --json trace link copy.gz vs trace | holds '[.runs_before, .runs_after] == [2, 2]'
}

@test "a profile that is named twice counts once" {
	mkdir dir
	cp "$ROOT/tests/fixtures/profiles/ninja_log/v5.txt" dir/log
	report_holds '[.phases[].count] == [1, 1]' dir dir/log
}
