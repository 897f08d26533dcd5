#!/usr/bin/env bats
# `simulate` on one recorded build. Predictions are held against the times that
# its steps really took, so a loaded machine does not matter.

load ../lib/common
load ../lib/steps

# Four equal steps of 20 MB, and then a link.
setup_file() {
	cd "$BATS_FILE_TMPDIR" && build_step_program
	{
		printf '%s.o 400 20\n' a b c d
		echo 'app 400 10 a.o b.o c.o d.o'
	} | write_build
	phasetrace run -q make -j1
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/* .
}

# predicts FILTER OPTION...: the time is FILTER of the list of recorded times.
predicts() {
	local truth
	truth=$(phasetrace export --format json | jq ".processes | .[0].self_ns + ([.[1:][].wall_ns] | $1)")
	"$SANITIZED" simulate --json --cores 8 "${@:2}" | holds ".wall_ns / $truth | . > 0.9 and . < 1.1"
}

@test "it replays the steps with other jobs" {
	predicts add
	predicts '(.[:4] | max) + .[4]' --jobs 8
	# shellcheck disable=SC2016 # for jq
	predicts '.[4] + (reduce .[:4][] as $ns ([0, 0]; [min + $ns, max]) | max)' -j2
	phasetrace simulate --json | holds '.jobs == 1'
	phasetrace simulate --json -j3 | holds '.jobs == 3 and (.peak_bytes / 60e6 | . > 0.95 and . < 1.05)'
}

@test "it speeds up roles, several at once" {
	predicts '(.[:4] | add) + .[4] / 4' --speedup link=4
	predicts '(.[:4] | max) * 2 + .[4] / 4' --speedup link=4 --speedup other=0.5 -j4
	phasetrace simulate --speedup lto=2 | tr -s '\n ' ' ' | grep -q 'the build has none'
}

@test "it finds the most jobs that fit" {
	phasetrace simulate --json --memory 50MB | holds '.jobs == 2 and .peak_bytes <= 50e6'
	phasetrace simulate --json --memory 70M | holds '.jobs == 3'
	phasetrace simulate --json --memory 16G | holds '.jobs == 4'
	phasetrace simulate --json --memory 16G -j2 | holds '.jobs == 2'
	run -0 "$SANITIZED" simulate --memory 50MB
	[[ ${lines[0]} == '-j2 is the most that fits 50 MB.'* ]]
	run -2 "$SANITIZED" simulate --memory 5MB
	[[ $output == *'phasetrace.data: nothing fits 5.0 MB'* ]]
}

@test "it says what it assumes" {
	run -0 "$SANITIZED" simulate -j2
	[[ $output == *'This assumes:'*'as long as it did'* ]]
	phasetrace run -q sh -c './step; ./step; exit 1' || true
	phasetrace simulate --json -j2 |
		holds '.assumptions | any(test("No build tool")) and any(test("did not succeed"))'
}

@test "it replays a ninja log" {
	printf '# ninja log v5\n' >log
	printf '%s\t%s\t0\t%s\t%016x\n' 0 1000 a.o 1 0 3000 b.o 2 3000 4000 app 3 >>log
	"$SANITIZED" simulate --json -j1 log | holds '.wall_ns == 5e9 and .peak_bytes == null'
	"$SANITIZED" simulate --json -j8 log | holds '.wall_ns == 4e9'
	run -2 "$SANITIZED" simulate --memory 1G log
	[[ $output == *'log: no memory use'* ]]
}

@test "bad options and files are named" {
	local bad
	for bad in --jobs=0 --jobs=x --speedup=link --speedup=linker=2 --speedup=link=0 \
		--speedup=link=-1 --memory=lots --cores=0 missing.data Makefile; do
		run -2 --separate-stderr "$SANITIZED" simulate "$bad"
		# shellcheck disable=SC2154 # set by run
		[[ -z $output && $stderr == *"${bad%%=*}"* ]]
	done
	run -2 "$SANITIZED" simulate phasetrace.data phasetrace.data
}
