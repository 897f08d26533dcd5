#!/usr/bin/env bats
# What the machine does to a build: other work, limits and stops.
# shellcheck disable=SC2016,SC2154

load ../lib/cgroup
load ../lib/common
load ../lib/launch

setup_file() {
	need taskset
	build_program act
	build_program workers workers -pthread
	build_program share share -D_GNU_SOURCE
	build_program act static -static || skip 'cannot link statically'
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	[[ -r /proc/self/schedstat ]] || skip 'no schedstat in /proc'
	one_core=(taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)")
	hogs=() groups=()
	printf 'all: 1 2 3 4\n1 2 3 4:\n\tact spin 6$@\n' >Makefile
}

teardown() {
	((${#hogs[@]} == 0)) || kill "${hogs[@]}" || true
	for group in "${groups[@]}"; do
		eventually rmdir "$group"
	done
}

start_hogs() {
	for _ in 1 2 3; do
		"${one_core[@]}" timeout 20 act spin 20000 3>&- &
		hogs+=($!)
	done
}

# limit CONTROLLER FILE VALUE: makes a child of our cgroup (version 1) with that
# limit, and sets `limited` to a command that runs in a child of that child.
limit() {
	local group
	group=$(limited_cgroup "$@") || skip "cannot make a $1 cgroup of version 1"
	mkdir "$group/inner"
	groups=("$group/inner" "$group")
	limited=("${IN_CGROUP[@]}" "$group/inner")
}

alone() {
	env LD_PRELOAD="$LIBRARY" PHASETRACE_OUTPUT=phasetrace.data "$@"
}

# A process that only computes is either on a CPU or waiting for one.
ACCOUNTED='(.cpu_ns + .cpu_wait_ns) / .wall_ns | . > 0.7 and . < 1.1'

@test "a starved build says so first, and gets no advice on jobs or steps" {
	start_hogs
	"${one_core[@]}" phasetrace run -q make -s
	report_holds '.machine.cpu_wait_ns > 0.5 * .wall_ns and (.advice | length == 1 and (.[0]
		| .kind == "cpu-starved" and .saving_ns > 0 and (.fix | length > 0)))'
	says 'starved of CPU, as other work kept' "$(phasetrace report)"
	says 'Processes waited' "$(phasetrace report --by tool)"
	export_holds "[.processes[] | select(.tool == \"act\")] | length == 4 and all($ACCOUNTED)"
	phasetrace simulate --json | holds '.wall_ns > 240e6 and .wall_ns < 450e6'
}

@test "the library alone sees starvation too" {
	start_hogs
	alone "${one_core[@]}" make -s
	report_holds '.advice[0] | .kind == "cpu-starved" and (.evidence | test("most likely"))'
}

@test "static, killed and exec'd processes have their own CPU wait" {
	start_hogs
	phasetrace run -q "${one_core[@]}" sh -c 'static spin 300 &
		(act spin 300; exec act spin 300) &
		timeout --foreground -s KILL 2 act spin 9000; wait'
	export_holds "[.processes[] | select(.tool == \"act\" or .tool == \"static\")]
		| length == 4 and any(.signal == 9) and all($ACCOUNTED)"
}

@test "the waits of threads add up, even if they have ended" {
	phasetrace run -q "${one_core[@]}" workers 4 100 join
	export_holds '.processes[-1] | .cpu_wait_ns > 2 * .cpu_ns'
	rm phasetrace.data
	alone "${one_core[@]}" workers 4 50 leave
	export_holds '.processes[-1] | .cpu_wait_ns > 2 * .cpu_ns'
	rm phasetrace.data
	alone "${one_core[@]}" workers 4 50 join
	export_holds '.processes[-1].cpu_wait_ns == null'
}

@test "a CPU quota on an ancestor limits the advice and the prediction" {
	limit cpu cpu.cfs_quota_us 10000
	"${limited[@]}" phasetrace run -q make -s
	report_holds '.machine.cores == 0.1 and any(.advice[]; .kind == "cpu-quota")
		and all(.advice[]; .kind != "few-jobs" and .kind != "serial")'
	phasetrace simulate --json -j4 | holds '.wall_ns > 2.4e9'
	phasetrace simulate --json -j1 --cores 1 | holds '.wall_ns < 600e6'
}

@test "an OOM kill is named with its limit, and no size is said to fit" {
	limit memory memory.limit_in_bytes 100M
	[[ $(wc -l </proc/swaps) == 1 ]] || skip 'the step would be swapped out'
	printf 'all:\n\tact hold 400\n' >Makefile
	run -2 "${limited[@]}" phasetrace run make -s
	says "ran out of memory under the cgroup's limit of 105 MB: the kernel killed act" "$output"
	report_holds '.advice[0].kind == "out-of-memory"
		and (.machine | .oom_kills == 1 and .memory_limit_bytes == 104857600)'
	for size in 50M 100M 16G; do
		run -2 phasetrace simulate --memory "$size"
	done

	# The cgroup's earlier kill is not this run's.
	run -137 "${limited[@]}" phasetrace run -q sh -c 'kill -KILL $$'
	report_holds '.machine.oom_kills == 0 and all(.advice[]; .kind != "out-of-memory")'

	rm phasetrace.data
	run -2 alone "${limited[@]}" make -s
	says 'probably ran out of memory' "$(phasetrace report)"
}

@test "shared memory counts once, however often it is mapped" {
	for users in '3 1' '1 3'; do
		# shellcheck disable=SC2086
		phasetrace run -q share 60 $users
		report_holds '.memory.peak_bytes | . > 55e6 and . < 85e6'
	done
	rm phasetrace.data
	alone share 60 2 1
	report_holds '.memory.peak_bytes | . > 55e6 and . < 70e6'
}

@test "a step that a signal stopped is noted, and is not blamed or replayed" {
	phasetrace run -q sh -c 'act spin 300 & sleep 0.1; kill -STOP $!; sleep 1; kill -CONT $!; wait'
	export_holds '.processes[] | select(.tool == "act") | .stopped_ns > 0.6e9 and .stopped_ns < .wall_ns'
	report_holds 'any(.notes[]; startswith("act was stopped by a signal"))
		and all(.advice[]; .kind != "dominant-unit")'
}

@test "a job that is stopped as a whole is noted, and the stop is not replayed" {
	printf 'all:\n\ttouch started\n\tact spin 500\n' >Makefile
	for signal in TSTP STOP; do
		rm -f started
		start_job phasetrace run -q make -s
		eventually test -e started
		sleep 0.1
		kill -"$signal" -- -"$job"
		sleep 1.5
		kill -CONT -- -"$job"
		eventually test ! -e "/proc/$job/task/$job/children"
		report_holds '.machine.stopped_ns > 1e9
			and any(.notes[]; startswith("The build was stopped"))'
		phasetrace simulate --json | holds '.wall_ns < 1.2e9'
	done
}

@test "diff does not take starvation for a regression" {
	"${one_core[@]}" phasetrace run -q --repeat 4 -o before act spin 100
	start_hogs
	"${one_core[@]}" phasetrace run -q --repeat 4 -o after act spin 100
	run -0 phasetrace diff --fail-above 30 before after
	says 'starved of CPU by other work' "$output"
	lacks 'in the build itself' <<<"$output"
}
