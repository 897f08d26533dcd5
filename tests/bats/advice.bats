#!/usr/bin/env bats
# What findings need from real tools, and the report in Markdown. The rules are
# tested in unit/test_advice.c, where load cannot change the times.

load ../lib/common

@test "the trace keeps the size of a link's output and of its debug sections" {
	write_hello
	phasetrace run -q -- cc -g hello.c -o app

	local bytes size debug=0
	bytes=$(stat -c %s app)
	for size in $(size -A app | awk '/^\.debug_/ { print $2 }'); do
		debug=$((debug + size))
	done
	((debug > 0))
	rm app
	report_holds ".links[0] | .output_bytes == $bytes and .debug_bytes == $debug"
}

@test "an output that the build changed later has no size" {
	write_hello
	phasetrace run -q -- sh -c 'cc -g hello.c -o app && sleep 0.1 && strip app'
	report_holds '.links[0] | .output_bytes == null and .debug_bytes == null'
}

@test "--markdown names a failure, and keeps the build's text from being markup" {
	echo 'not C' >'<b>|*x*.c'
	run -1 phasetrace run -q -- cc -c '<b>|*x*.c'
	run -0 phasetrace report --markdown
	[[ ${lines[0]} == '### '*'**exit 1**'* ]]
	[[ ${lines[1]} == '**Failed (exit 1): '*'&lt;b>\|\*x\*.c**' ]]
	grep -q '^| slowest | tool |' <<<"$output"
	lacks -F '<b>' <<<"$output"
}

@test "--markdown takes no other view" {
	run -2 phasetrace report --markdown --tree
	[[ $output == *'only the first screen'* ]]
}

@test "a command that the first line cuts is shown whole below" {
	phasetrace run -q -- env FIRST_OF_THE_SETTINGS=1 OPTIMISE=3 LAST_OF_THE_SETTINGS=1 true
	phasetrace report | grep -qx 'Command: env FIRST_OF_THE_SETTINGS=1 OPTIMISE=3 LAST_OF_THE_SETTINGS=1 true'
	phasetrace run -q -- true
	phasetrace report | lacks Command:
}
