#!/usr/bin/env bats
# `phasetrace run --repeat`, `--warmup` and `--prepare`.
# shellcheck disable=SC2016,SC2154 # sh expands them; launch.bash sets them

load ../lib/common
load ../lib/launch

LOG='echo "$0${PHASETRACE_OUTPUT:+ traced}" >>log'

@test "--prepare comes before every run, and only measured runs are traced" {
	phasetrace run -q --repeat 2 --warmup 1 --prepare "sh -c '$LOG' prepare" \
		sh -c "$LOG" build
	diff log <(printf 'prepare\n%s\n' build 'build traced' 'build traced')
	report_holds '.runs == 2 and .coverage.processes == 1'
}

@test "the summary gives the median and the spread" {
	printf '%s\n' 0.01 0.9 0.2 >naps
	run -0 phasetrace run --repeat 3 sh -c 'read -r nap; sleep "$nap"' <naps
	says '3 runs wall median [2-8][0-9][0-9] ms ±*min*max' "$output"
	[[ $output != *left* ]]
}

@test "a terminal shows progress and the time left" {
	need script
	run -0 script -qec 'phasetrace run --warmup 1 --repeat 2 true' /dev/null </dev/null
	says 'Warm-up 1/1*Run 1/2*left*Run 2/2' "$output"
}

@test "a failed run stops the series, and the trace keeps the runs so far" {
	run -9 phasetrace run --repeat 5 sh -c 'echo >>log; test "$(wc -l <log)" -lt 3 || exit 9'
	says 'run 3 failed (exit 9)' "$output"
	[[ $(wc -l <log) == 3 ]]
	report_holds '.runs == 3'
}

@test "a failed warm-up or preparation leaves the earlier trace alone" {
	echo earlier >phasetrace.data
	run -4 phasetrace run --warmup 2 sh -c 'exit 4'
	says 'warm-up run failed' "$output"
	run -125 phasetrace run --prepare 'exit 4' touch built
	says '--prepare failed (exit 4)' "$output"
	[[ $(ls -A) == phasetrace.data && $(<phasetrace.data) == earlier ]]
}

@test "an interruption ends the series even if the command survives it" {
	start_job phasetrace run --repeat 100 sh -c \
		'trap "exit 0" TERM; echo >ready; while :; do sleep 0.01; done'
	eventually test -s ready
	kill -TERM "$job"
	finish_job
	[[ $status == 143 ]]
	report_holds '.runs == 1'
}

@test "a preparation that cleans the trace away costs no run" {
	mkdir out
	run -0 phasetrace run -o out/trace --repeat 3 --prepare 'rm -r out; mkdir out' true
	[[ $output != *missing* ]]
	report_holds '.runs == 3' out/trace
}

@test "a command that vanishes between runs keeps the earlier ones" {
	printf '#!/bin/sh\nrm "$0"\n' >once && chmod +x once
	run -127 phasetrace run -q --repeat 3 ./once
	report_holds '.runs == 1 and .coverage.damaged_bytes == 0'
}
