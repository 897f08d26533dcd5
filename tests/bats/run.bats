#!/usr/bin/env bats
# `phasetrace run` behaves like env.
# shellcheck disable=SC2016,SC2154 # sh expands them; bats and launch.bash set them

load ../lib/common
load ../lib/launch

setup_file() {
	build_program count_signals
	build_program act
}

# alike WRAPPER... -- COMMAND...: run changes nothing that the command prints.
alike() {
	local wrapper=()
	while [[ $1 != -- ]]; do wrapper+=("$1") && shift; done
	"${wrapper[@]}" "${@:2}" >bare
	"${wrapper[@]}" phasetrace run -q "$@" >traced
	diff bare traced
}

# in_terminal KEY COMMAND: types the key once the command is ready.
in_terminal() {
	need script
	{ eventually test -s ready && printf %b "$1" && eventually test -e over; } |
		SHELL=$BASH env --default-signal script -qec "$2" /dev/null |
		{ cat && touch over; }
}

@test "the summary goes to stderr, and the streams are the command's" {
	write_hello
	run -0 --separate-stderr phasetrace run sh -c 'cat; cc hello.c' <<<in
	[[ $output == in ]]
	says 'link*phasetrace.data' "$stderr"
	report_holds '(.links | length) == 1 and .coverage.unfinished == 0'
}

@test "-q and PHASETRACE_SUMMARY=0 print nothing, and =1 one summary" {
	run -0 phasetrace run -q true
	[[ -z $output ]]
	PHASETRACE_SUMMARY=0 run -0 phasetrace run true
	[[ -z $output ]]
	PHASETRACE_SUMMARY=1 run -0 phasetrace run -q sh -c '/bin/true; :'
	[[ -z $output ]]
}

@test "run ends with its command's status, or its signal" {
	run -42 phasetrace run sh -c 'exit 42'
	says 'exit 42' "$output"
	for signal in 6 9 13 15 40; do
		phasetrace run -q -o outer -- phasetrace run -q sh -c "kill -$signal \$\$" || :
		export_holds ".processes[0].signal == $signal" outer
	done
}

@test "125, 126 and 127 tell whose failure it was" {
	touch plain
	run -127 phasetrace run no-such-command
	says 'cannot run no-such-command: No such file' "$output"
	run -126 phasetrace run ./plain
	run -126 phasetrace run /
	run -125 phasetrace run
	run -125 phasetrace run --repeat 0 true
	run -125 phasetrace run --phase true
	[[ $(ls -A) == plain ]]
}

@test "options end at the command, and a script needs no #! line" {
	echo 'echo "$@"' >script && chmod +x script
	run -0 phasetrace run -q ./script -o --help -- x
	[[ $output == '-o --help -- x' ]]
}

@test "the command inherits signal masks and dispositions" {
	local show=(grep -E '^Sig(Blk|Ign|Pnd)' /proc/self/status)
	alike env --default-signal -- "${show[@]}"
	alike env --ignore-signal=CHLD,HUP,PIPE --block-signal=INT,USR1 -- "${show[@]}"
	run -7 env --ignore-signal=CHLD phasetrace run -q sh -c 'exit 7'
}

@test "the command inherits descriptors, limits, umask and group" {
	alike env -- ls /proc/self/fd 7</dev/null
	alike sh -c 'ulimit -Sn 64 && ulimit -Sc 0 && umask 277 && exec "$@"' sh -- \
		sh -c 'cat /proc/self/limits; umask; cut -d" " -f5-7 /proc/self/stat'
}

@test "closed standard streams stay closed, and the summary is not in the trace" {
	phasetrace run sh -c 'for fd in 0 1 2; do
		test -e /proc/$$/fd/$fd && exit 1; done; exit 0' <&- >&- 2>&-
	report_holds '.coverage.damaged_bytes == 0'
}

@test "a summary that nobody reads does not change the status" {
	phasetrace run sh -c 'sleep 0.05; exit 3' 2>&1 | true
	[[ ${PIPESTATUS[0]} == 3 ]]
}

@test "a signal reaches the command once, sent to run or to the group" {
	for signal in 2 15 40; do
		for group in '' -; do
			rm -f ready
			start_job phasetrace run -q count_signals $signal
			eventually test -s ready
			kill -$signal -- "$group$job"
			finish_job
			[[ $status == 0 && $(<job.out) == 'caught 1' ]]
		done
	done
}

@test "a signal to the group reaches a command that has left it" {
	start_job phasetrace run -q count_signals 15 alone
	eventually test -s ready
	kill -TERM -- "-$job"
	finish_job
	[[ $(<job.out) == 'caught 1' ]]
}

@test "an interrupted build gets its trace and its summary" {
	start_job phasetrace run sh -c 'echo >ready; exec sleep 20'
	eventually test -s ready
	kill -TERM "$job"
	finish_job
	[[ $status == 143 ]]
	says phasetrace.data "$(<job.err)"
	export_holds '.processes[-1].signal == 15'
}

@test "Ctrl-C reaches the command once" {
	run -0 in_terminal '\003' 'exec phasetrace run -q count_signals 2'
	says 'caught 1' "$output"
}

@test "Ctrl-Z stops the job, and fg resumes it" {
	run -0 in_terminal '\032' 'set -m
		phasetrace run -q sh -c "echo >ready; until test -e go; do :; done; echo done"
		echo "status $?"; touch go; fg'
	says 'status 148*done' "$output"
}

@test "a command that took the terminal and stops gives it back, until fg" {
	run -0 in_terminal '' 'set -m
		phasetrace run -q bash --norc -ic "echo >ready; suspend; stty -echo; echo done; exit"
		echo "status $?"; fg; echo "status $?"'
	says 'status 147*done*status 0' "$output"
}

@test "a command that is stopped and resumed by its pid leaves run going" {
	start_job phasetrace run -q count_signals 15
	eventually test -s ready
	kill -STOP "$(<ready)"
	sleep 0.05
	kill -CONT "$(<ready)"
	kill -TERM "$job"
	finish_job
	[[ $status == 0 ]]
}

@test "Ctrl-Z leaves run going if the command handles it" {
	run -0 in_terminal '\032' 'set -m; phasetrace run -q count_signals 20; echo "status $?"'
	says 'caught 1*status 0' "$output"
}

@test "run returns while a daemon lives on, and shows it as unfinished" {
	phasetrace run -q sh -c 'sleep 30 >/dev/null 2>&1 3>&- & echo $! >pid'
	kill "$(<pid)"
	report_holds '.wall_ns < 20e9 and .coverage.unfinished == 1'
}

@test "what a busy daemon has used by the end is attributed to it" {
	phasetrace run -q sh -c 'setsid act spin 9000 >/dev/null 2>&1 3>&- &
		echo $! >pid; act spin 100'
	kill "$(<pid)"
	report_holds '.coverage | .unfinished == 1 and .cpu_seen > 0.9'
}

@test "an orphan is reaped and its CPU time counted" {
	phasetrace run -q sh -c 'act leave 0 spin 100 | cat'
	report_holds '.cpu_ns >= 100e6 and .coverage.cpu_seen > 0.9'
	export_holds 'any(.processes[]; .forked and .cpu_ns >= 100e6 and .exit_code == 0)'
}

@test "a job of the shell that run replaced is no part of the build" {
	bash -c 'act spin 100 & exec phasetrace run -q sleep 0.3'
	report_holds '.coverage.processes == 1 and .cpu_ns < 50e6'
}

@test "other preloads are kept, and another copy of ours is dropped" {
	copy_build other
	LD_PRELOAD="libm.so.6 $PWD/other/libphasetrace.so" PHASETRACE_OUTPUT=outer \
		run -0 phasetrace run -q printenv LD_PRELOAD
	[[ $output == "libm.so.6:$LIBRARY" ]]
	[[ $(runs_of printenv) == 1 ]]
}

@test "the environment is the same in every run, and options win" {
	local show=(phasetrace run -q --marker a --marker b=B --granularity 7 env)
	export PHASETRACE_MARKERS=c PHASETRACE_OUTPUT=ignored PHASETRACE_COUNTER=cpu
	"${show[@]}" >first
	"${show[@]}" | diff first -
	grep -x 'PHASETRACE_MARKERS=a,b=B' first
	grep -x PHASETRACE_GRANULARITY=7 first
	grep -x PHASETRACE_COUNTER=cpu first
	grep -x "PHASETRACE_OUTPUT=$(realpath phasetrace.data)" first
	[[ ! -e ignored ]]
}

@test "run works from a path that LD_PRELOAD cannot name" {
	write_hello
	for directory in 'with space' 'with:colon' 'with$LIB'; do
		copy_build "$directory"
		run -0 "$directory/phasetrace" run -q sh -c 'cd / && env -i /bin/true
			cd "$OLDPWD" && cc -c hello.c && echo "$LD_PRELOAD"'
		[[ $output -ef $directory/libphasetrace.so ]]
		rm "${output%/*}"
		[[ $(runs_of cc1) == 1 && $(runs_of true) == 1 ]]
	done
}

@test "a missing library is named" {
	mkdir bin && cp "$BUILD/phasetrace" bin
	run -125 bin/phasetrace run touch built
	says 'cannot find libphasetrace.so in' "$output"
	[[ ! -e built ]]
}

@test "a run inside a run takes over its part of the tree" {
	phasetrace run -q -o outer phasetrace run -q -o inner sh -c 'act spin 200; :'
	export_holds '[.processes[] | [.tool, .opaque]][1] == ["act", false]' inner
	export_holds '[.processes[] | select(.tool == "act").opaque] == [true]
		and all(.processes[]; .signal == null)' outer
}

@test "--role reaches the summary" {
	run -0 phasetrace run --role 'ac?=link' sh -c 'act sleep 20; :'
	says 'Linker wait' "$output"
}

@test "a counter that cannot be had is refused before the build" {
	run -125 phasetrace run --counter cycles touch built
	says "'cycles' is not one of" "$output"
	PHASETRACE_COUNTER=cycles run -125 phasetrace run touch built
	[[ -z $(ls -A) ]]

	if "$BUILD/can_count" instructions; then skip 'this machine counts instructions'; fi
	run -125 phasetrace run -q --counter instructions touch built
	says 'cannot count instructions' "$output"
	[[ -z $(ls -A) ]]
}
