#!/usr/bin/env bats
# What `phasetrace run` learns through /proc.
# shellcheck disable=SC2016

load ../lib/common
load ../lib/launch

setup_file() {
	build_program act
	build_program act cc1 -static || skip 'cannot link statically'
}

# peak_is MB COMMAND...: within 5%, and the 3 MB that small processes may add.
peak_is() {
	phasetrace run -q "${@:2}"
	report_holds ".memory.peak_bytes / 1e6 | . > $1 * 0.95 and . < $1 * 1.05 + 3"
}

@test "a static program is opaque, with its command, role, time, CPU and RSS" {
	phasetrace run -q sh -c 'cc1 hold 30 spin 100 sleep 200; :'
	export_holds '.processes | length == 2 and (.[1] | .opaque and .parent == 0
		and .role == "compile" and .argv[1:3] == ["hold", "30"] and .wall_ns > 300e6
		and .cpu_ns >= 100e6 and .max_rss_bytes > 30e6 and .max_rss_bytes < 35e6)'
}

@test "what a static program starts is seen by the sampler alone" {
	phasetrace run -q cc1 fork 2 hold 20 spin 100 sleep 300
	export_holds '.processes | length == 3 and all(.opaque) and (.[1:] | all(
		.parent == 0 and .forked and .wall_ns > 350e6 and .cpu_ns > 90e6
		and .max_rss_bytes > 20e6))'
	report_holds '.coverage | .cpu_seen > 0.9 and .cpu_seen <= 1 and .unfinished == 0'
}

@test "a static orphan that lives on has its CPU time counted" {
	phasetrace run -q sh -c 'cc1 leave 0 spin 100 sleep 1000 >&- 2>&- 3>&-; act spin 300'
	report_holds '.cpu_ns > 350e6 and .coverage.cpu_seen > 0.9'
}

@test "programs that record themselves are neither doubled nor described again" {
	phasetrace run -q sh -c 'act sleep 100 sleep "0$((2 * 21))" & act fork 2 sleep 100; wait'
	report_holds '.coverage | .processes == 5 and .opaque == 0'
	[[ $(grep -ao 042 phasetrace.data | wc -l) == 1 ]]
}

@test "an idle build adds nothing to its trace" {
	phasetrace run -q -o short sleep 0.1
	phasetrace run -q -o long sleep 0.6
	(($(wc -c <long) < $(wc -c <short) + 200))
}

@test "the peak adds up what runs at once, and not what runs in turn" {
	peak_is 100 sh -c 'act hold 40 sleep 500 & cc1 hold 60 sleep 500; wait
		act hold 70 sleep 100'
}

@test "pages shared through fork count once" {
	peak_is 60 act hold 60 fork 3 sleep 300
	peak_is 120 act hold 60 fork 3 hold 20 sleep 400
}

@test "pages that a fork or its parent has written to count again" {
	peak_is 60 act hold 40 keep 700 sleep 50 rewrite 20 sleep 600
	peak_is 100 act hold 60 fork 2 rewrite 20 sleep 400
}

@test "memory lent through vfork counts once" {
	peak_is 60 act hold 60 vfork 300
	peak_is 60 cc1 hold 60 vfork 300
}

@test "the sampler does without descriptors to keep" {
	(ulimit -n 16 && peak_is 80 cc1 fork 20 hold 4 sleep 900)
	report_holds '.coverage.opaque == 21'
}

@test "a static program that starts after a quiet spell is met" {
	phasetrace run -q cc1 spin 100 fork 1 sleep 300
	report_holds '.coverage.opaque == 2'
}

@test "markers are listed even if no process could look for them" {
	phasetrace run -q --marker 'b*=B,' --marker a cc1
	report_holds '[.markers[] | [.pattern, .status]] == [["b*", "unmatched"], ["a", "unmatched"]]'
}

@test "the launcher and its sampler are clean under the sanitizers" {
	copy_build tools
	cp "$SANITIZED" tools
	run -0 tools/phasetrace run --repeat 2 --prepare : --marker a sh -c '
		cc1 hold 9 fork 3 spin 20 sleep 60 & act hold 9 vfork 60 leave 0 sleep 20
		rm phasetrace.data; wait'
	says 'Median and spread of 2 runs' "$output"
}

@test "go's static compiler and linker are shown" {
	need go
	printf 'package main\nfunc main() { println("%s") }\n' "$RANDOM" >main.go
	GOCACHE=$PWD/cache phasetrace run -q go build main.go
	export_holds 'any(.processes[]; .tool == "link" and .role == "link" and .opaque)'
}
