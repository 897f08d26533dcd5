#!/usr/bin/env bats
# Whatever befalls the trace, the build goes on and the report says so.
# shellcheck disable=SC2016,SC2154 # sh expands them; launch.bash sets them

load ../lib/common
load ../lib/launch

# Starts /bin/true $0 times.
LOOP='i=0; while [ $i -lt "$0" ]; do /bin/true; i=$((i + 1)); done'

setup_file() {
	build_program act
}

teardown() {
	leave_public_directory
}

# on_small_disk SCRIPT: runs it with 32 KB at ./small, and keeps small/trace.
on_small_disk() {
	mkdir -p small
	"${unshare[@]}" sh -ec "mount -t tmpfs -o size=32k none small; $1
		cp small/trace ."
}

@test "a step killed by SIGKILL is shown with its signal" {
	phasetrace run -q sh -c 'sh -c "kill -KILL \$\$"; /bin/true; :' 2>/dev/null
	export_holds '[.processes[].signal] == [null, 9, null]'
	report_holds '.coverage.unfinished == 0'
}

@test "a build killed together with its launcher leaves a readable trace" {
	start_job phasetrace run sh -c '/bin/true; echo >ready; sleep 20; :'
	eventually test -s ready
	kill -KILL -- "-$job"
	finish_job
	[[ $(runs_of true) == 1 ]]
	report_holds '.coverage.unfinished >= 1'
	says unfinished "$(phasetrace report)"
}

@test "a build goes on when only its launcher is killed" {
	start_job phasetrace run sh -c \
		'echo >ready; until test -e go; do :; done; /bin/true; echo >built'
	eventually test -s ready
	kill -KILL "$job"
	finish_job
	touch go
	eventually test -s built
	[[ $(runs_of true) == 1 ]]
}

@test "random kills leave readable traces" {
	run -0 "$ROOT/tests/bench/figures/random-kills" 4
	says 'readable*	4	' "$output"
}

@test "parallel jobs lose no record" {
	run -0 "$ROOT/tests/bench/figures/parallel-jobs" 32 320
	says 'recorded*	320	' "$output"
}

@test "a disk that fills up harms only the trace, which says so" {
	need_unshare --mount
	run -0 --separate-stderr on_small_disk \
		"phasetrace run -o small/trace sh -c '$LOOP; echo built' 300"
	[[ $output == built ]]
	says 'disk was full' "$stderr"
	says 'disk was full' "$(phasetrace report trace)"
	(($(runs_of true trace) > 20))
}

@test "a disk that is full from the start still gets a build and a summary" {
	need_unshare --mount
	write_hello
	cc -o bare hello.c
	TMPDIR=$PWD run -0 on_small_disk 'cat /dev/zero >small/filler || :
		phasetrace run -o small/trace cc -o traced hello.c'
	cmp bare traced
	says "No space left on device; the trace is in $PWD/*Linker wait" "$output"
	[[ $(runs_of cc1 phasetrace-*/0.data) == 1 ]]
}

@test "a file size limit harms only the trace, which says so" {
	run -0 bash -c 'ulimit -f 8; exec "$@"' - phasetrace run sh -c "$LOOP; echo built" 100
	says 'built*file size limit' "$output"
	says 'file size limit' "$(phasetrace report)"
	(($(runs_of true) > 5))

	run -3 bash -c 'ulimit -f 0; exec "$@"' - phasetrace run sh -c '/bin/true; exit 3'
	says 'file size limit' "$output"
}

@test "a trace that the build deletes or moves is restored" {
	for removal in 'rm phasetrace.data' 'mv phasetrace.data moved'; do
		run -0 phasetrace run sh -c "/bin/true; $removal; /bin/true; :"
		says deleted "$output"
		[[ $(runs_of true) == 2 && $(stat -c %a phasetrace.data) == 600 ]]
		report_holds '.runs == 1 and .coverage.processes == 4'
	done
}

@test "a trace whose directory is deleted is saved elsewhere" {
	mkdir out
	TMPDIR=$PWD run -0 phasetrace run -q -o out/trace sh -c '/bin/true; rm -r out'
	says "the trace is in $PWD/phasetrace-$EUID/0.data" "$output"
	[[ $(runs_of true "phasetrace-$EUID/0.data") == 1 && ! -e out ]]
}

@test "a trace that the build empties says so" {
	phasetrace run -q sh -c "$LOOP; : >phasetrace.data; /bin/true; :" 20
	says emptied "$(phasetrace report)"
	# The sampler may describe one more, whose own records are gone.
	export_holds '[.processes[] | select(.tool == "true" and (.opaque | not))] | length == 1'
}

@test "without /proc the build is traced, and the report says what is missing" {
	need_unshare --mount
	write_hello
	"${unshare[@]}" sh -c 'mount -t tmpfs none /proc &&
		exec phasetrace run -q sh -c "cc hello.c; sleep 0.02"'
	[[ $(./a.out) == hello && $(runs_of cc1) == 1 ]]
	says '/proc is not mounted' "$(phasetrace report)"
}

@test "processes that reuse one pid stay apart" {
	need_unshare --pid --fork --mount-proc
	"${unshare[@]}" sh -c 'echo 99 >/proc/sys/kernel/ns_last_pid' ||
		skip 'cannot choose the next pid'
	# The sampler's thread needs an id too, so it has to start first.
	"${unshare[@]}" phasetrace run -q sh -c 'until set -- /proc/$PPID/task/*; [ $# -gt 1 ]; do :; done
		for status in 1 2 3 4; do
		echo 99 >/proc/sys/kernel/ns_last_pid
		sh -c "sleep 0.03; exit $status"; done; :'
	export_holds '[.processes[] | select(.pid == 100).exit_code] == [1, 2, 3, 4]
		and ([.processes[] | select(.tool == "sleep").parent] | unique | length) == 4
		and (.processes | length) == 9'
}

@test "processes in pid namespaces of their own keep their place and memory" {
	need_unshare --pid --fork
	phasetrace run -q sh -c '"$@" & "$@"; wait' - "${unshare[@]}" act hold 40 sleep 600
	export_holds '.processes as $all | [$all[] | select(.tool == "act")]
		| length == 2 and all(.pid == 1 and $all[.parent].tool == "unshare")'
	report_holds '.coverage.opaque == 0 and .coverage.unfinished == 0
		and .memory.peak_bytes > 76e6 and .memory.peak_bytes < 90e6'
}

@test "a launcher that sees another namespace's /proc does not trust it" {
	need_unshare --pid --fork
	"${unshare[@]}" phasetrace run -q sleep 0.1
	report_holds '.coverage.processes == 1'
	says 'another pid namespace' "$(phasetrace report)"
}

@test "a step that changes its user runs, and is shown as opaque" {
	need_root
	enter_public_directory
	run -0 phasetrace run -q setpriv --reuid 65534 --regid 65534 --clear-groups \
		sh -c 'sleep 0.3; id -u'
	[[ $output == 65534 ]]
	export_holds 'any(.processes[]; .tool == "sleep" and .opaque)'
}

@test "a trace can be reported on while it grows" {
	start_job phasetrace run -q sh -c \
		'/bin/true; echo >ready; until test -e go; do /bin/true; done'
	eventually test -s ready
	local before=1 now
	for _ in 1 2 3; do
		now=$(runs_of true)
		((now >= before))
		before=$now
	done
	report_holds '.coverage.unfinished >= 1' || { touch go && false; }
	touch go
	finish_job
	report_holds '.coverage | .unfinished == 0 and .damaged_bytes == 0'
}
