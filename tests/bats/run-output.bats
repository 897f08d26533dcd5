#!/usr/bin/env bats
# Where `phasetrace run` puts its trace, and who can read it.
# shellcheck disable=SC2016,SC2154 # sh expands them; launch.bash sets them

load ../lib/common
load ../lib/launch

teardown() {
	leave_public_directory
}

@test "the trace before is kept as .old, and -o replaces" {
	for word in one two three; do
		phasetrace run -q echo $word
		phasetrace run -q -o named echo $word
	done
	export_holds '[.processes[].argv[1]] == ["three"]'
	export_holds '[.processes[].argv[1]] == ["two"]' phasetrace.data.old
	report_holds '.runs == 1' named
	[[ $(ls -A) == $'named\nphasetrace.data\nphasetrace.data.old' ]]
}

@test "a command that cannot start leaves the earlier traces alone" {
	echo new >phasetrace.data && echo old >phasetrace.data.old && echo mine >named
	echo '#!/no/such/interpreter' >script && chmod +x script
	for command in no-such-command ./script; do
		run -127 phasetrace run $command
		run -127 phasetrace run -o named $command
	done
	[[ $(cat phasetrace.data phasetrace.data.old named) == $'new\nold\nmine' ]]
	[[ $(find . -type f | wc -l) == 4 ]]
}

@test "an output that cannot be written is refused before anything runs" {
	mkdir directory && touch file && ln -s loop loop
	for name in missing/trace directory directory/ file/trace loop ''; do
		run -125 phasetrace run -o "$name" --prepare 'touch built' touch built
		says "${name:-empty}" "$output"
		[[ ! -e built ]]
	done
	run -125 phasetrace run -o /proc/trace touch built
	[[ ! -e built ]]
}

@test "a read-only file or directory is refused, and loses nothing" {
	local user=()
	enter_public_directory
	if ((EUID == 0)); then need_root && user=(as_nobody); fi
	"${user[@]}" sh -c 'echo mine >kept; mkdir shut; chmod a-w kept shut'
	for name in kept shut/trace; do
		run -125 "${user[@]}" phasetrace run -o $name touch built
		says "cannot write $name: Permission denied" "$output"
	done
	[[ $(<kept) == mine && ! -e built ]]
}

@test "a device stays a device, and the summary is still printed" {
	local device=/dev/null
	if ((EUID == 0)); then
		device=null
		{ mknod null c 1 3 && : >null; } || skip 'cannot make a device'
	fi
	TMPDIR=$PWD run -0 phasetrace run -o $device sh -c '/bin/true; :'
	says '2 processes' "$output"
	[[ $output != *More:* && -c $device && -z $(find . -type f) ]]
}

@test "a trace can go down a pipe" {
	phasetrace run -q -o - true | cat >piped
	phasetrace run -q -o /dev/fd/5 true 5>redirected
	[[ $(runs_of true piped) == 1 && $(runs_of true redirected) == 1 ]]
}

@test "a file that is mounted in place is rewritten in place" {
	need_unshare --mount
	echo before >real && touch trace
	"${unshare[@]}" sh -c 'mount --bind real trace && phasetrace run -q -o trace true'
	report_holds '.coverage | .processes == 1 and .damaged_bytes == 0' real
}

@test "-o follows the user's own link" {
	mkdir elsewhere && ln -s elsewhere/trace link
	phasetrace run -q -o link true
	[[ -L link && $(runs_of true elsewhere/trace) == 1 ]]
}

@test "two runs never share a trace" {
	run -0 phasetrace run -q phasetrace run -q sh -c '/bin/true; :'
	says 'this one is in phasetrace.data.1' "$output"
	[[ $(runs_of phasetrace) == 1 && $(runs_of true phasetrace.data.1) == 1 ]]
	run -125 phasetrace run -q -o same phasetrace run -q -o same true
	says 'another run is recording there' "$output"
}

@test "runs that start at once in one directory all succeed" {
	seq 10 | xargs -P 10 -n 1 phasetrace run -q sh -c 'sleep 0.05; :' 2>/dev/null
	for trace in phasetrace.data*; do
		report_holds '.runs == 1 and .coverage.processes == 2' "$trace"
	done
	[[ -z $(find . -name '.phasetrace*') ]]
}

@test "a trace is private whatever the umask, and whatever it replaces" {
	for mask in 000 277; do
		install -m 666 /dev/null trace
		(umask $mask && phasetrace run -q -o trace true)
		[[ $(stat -c %a trace) == 600 ]]
	done
}

@test "a trace holds no value of the environment" {
	write_hello
	SECRET=hunter2hunter2 phasetrace run -q --stacks sh -c 'cc -c hello.c; sleep 0.05'
	grep -q hello.c phasetrace.data
	run -1 grep -q hunter2 phasetrace.data
}

@test "links planted at the default names are not followed" {
	echo precious >victim
	ln -s victim phasetrace.data && ln -s victim phasetrace.data.old
	phasetrace run -q true
	rm phasetrace.data && ln victim phasetrace.data
	phasetrace run -q true
	phasetrace run -q sh -c 'ln -sf nowhere phasetrace.data'
	[[ $(<victim) == precious && ! -L phasetrace.data ]]
}

@test "what another user planted in a shared directory is not written to" {
	need_root
	enter_public_directory
	echo precious >victim
	as_nobody ln -s victim link
	phasetrace run -q -o link true
	[[ $(<victim) == precious && ! -L link ]]

	install -m 666 /dev/null phasetrace.data
	run -125 as_nobody phasetrace run -q true
	[[ ! -s phasetrace.data ]]
}

@test "a private directory that somebody else made is not used" {
	mkdir elsewhere && ln -s elsewhere "phasetrace-$EUID"
	TMPDIR=$PWD run -0 phasetrace run -q -o /dev/fd/5 printenv PHASETRACE_OUTPUT 5>trace
	[[ $output == /*.data && $output != "$PWD"/* ]]
}
