#!/usr/bin/env bats
# phasetrace compare.
# shellcheck disable=SC2016 # sh expands them

load ../lib/common
load ../lib/runs

setup() {
	sanitized_launcher
	cd "$BATS_TEST_TMPDIR" || return
}

@test "commands run in turns, each after its preparation, and the traces stay" {
	"$SANITIZED" compare --json --repeat 2 --warmup 1 --prepare 'printf p >>log' \
		'printf a >>log; echo noise' 'printf b >>log' 'printf c >>log' >out 2>progress
	[[ $(<log) == papbpcpapbpcpapbpc && $(<progress) == 'Warm-up 1/1'*'Round 2/2'* ]]
	holds '.sides | map(.runs) == [2, 2, 2] and .[1].name == "printf b >>log"
		and all(.wall_ns > 0 and .linker_wait_ns == 0 and .verdict == "same")' <out
	phasetrace diff --json phasetrace.1.data vs phasetrace.2.data vs phasetrace.3.data |
		holds '(.sides | map(.wall_ns)) == ($out[0].sides | map(.wall_ns))' --slurpfile out out

	phasetrace compare -q --repeat 1 --prepare 'printf 1 >>own' --prepare 'printf 2 >>own' : :
	[[ $(<own) == 12 ]]
}

@test "the gate fails on a slower command, and says what accounts for it" {
	run -1 "$SANITIZED" compare -q --fail-above 5 true 'sleep 0.2'
	[[ $output == "'sleep 0.2' takes "*'mostly in sleep (+'*Regression*'What changed from'* ]]
	run -0 phasetrace compare -q --fail-above 5 --repeat 4 --markdown 'sleep 0.2' true
	[[ $output == '### '*'less time'*Passed*'| true |'* ]]
}

@test "the gate can judge peak memory or linker wait" {
	write_hello
	cc -c hello.c
	run -1 phasetrace compare -q --repeat 4 --fail-above 100 --judge memory 'sleep 0.1' \
		'head -c 60M /dev/zero | (sort; sleep 0.1) | (sleep 0.1; cat >/dev/null)'
	[[ $output == *'Regression: peak memory is worse'* ]]
	run -1 phasetrace compare -q --repeat 4 --fail-above 5 --judge linker-wait 'sleep 0.2' 'cc hello.o'
	[[ $output == *'Regression: linker wait is worse'* ]]
	phasetrace compare -q --repeat 4 --fail-above 5 --judge linker-wait true 'sleep 0.1'
}

@test "a failure ends the comparison, shows its output, and leaves no stale trace" {
	phasetrace compare -q --repeat 1 true true
	run -2 "$SANITIZED" compare -q 'echo why; exit 3' true
	[[ $output == $'why\n'*'(exit 3): echo why; exit 3' && ! -e phasetrace.2.data ]]
	run -2 phasetrace compare -q --prepare false true true
	[[ $output == *'--prepare failed'* ]]
}

@test "the traces survive a preparation that empties the directory" {
	phasetrace compare -q --json --repeat 3 -o kept --prepare 'rm -f ./*' true true |
		holds '.sides | map(.runs) == [3, 3]'
	diff_holds '.runs_before == 3 and .runs_after == 3' kept.1.data kept.2.data
}

@test "a signal ends the comparison, and the traces keep their runs" {
	run -143 phasetrace compare -q true 'kill -TERM $PPID; exec sleep 20'
	report_holds '.wall_ns > 0' phasetrace.1.data
}

@test "the gate refuses commands that built only once" {
	write_hello
	run -2 phasetrace compare -q --fail-above 5 'make -s hello' 'make -s hello'
	[[ $output == *'different work'*--prepare* ]]
}

@test "wrong requests run nothing" {
	run -2 phasetrace compare 'touch ran'
	run -2 phasetrace compare --json --markdown 'touch ran' :
	run -2 phasetrace compare --fail-above 5 --repeat 3 'touch ran' :
	run -2 phasetrace compare --prepare : --prepare : 'touch ran' : :
	run -2 phasetrace compare -o missing/x 'touch ran' :
	[[ ! -e ran ]]
}
