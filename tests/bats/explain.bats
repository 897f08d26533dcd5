#!/usr/bin/env bats
# Steps, the critical path and memory, on builds that really run. Their steps
# sleep, and differ by far more than a loaded machine can delay them.

load ../lib/common
load ../lib/steps

setup_file() {
	cd "$BATS_FILE_TMPDIR" && build_step_program
	# We know make by its symbol make_host, so this copy declares nothing.
	mkdir mute
	LC_ALL=C sed 's/make_host/make_none/g' "$(command -v make)" >mute/make
	chmod +x mute/make
}

setup() {
	cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/{step,ld} .
}

# The longest step is not on the path, and two of the others tie for a slot.
plan() {
	cat <<-EOF
		lone.o 500 0
		gen.c 350 0
		small.o 20 0
		gen.o 350 0 gen.c
		tiny.o 20 0 small.o
		lib.a 350 0 gen.o tiny.o
		app 50 0 lone.o lib.a
	EOF
}

# infer OPTION...: records a make whose dependencies must be inferred.
infer() {
	phasetrace run -q "$BATS_FILE_TMPDIR/mute/make" "$@"
}

path_is() {
	report_holds "[.critical_path[].unit] == $1" "${@:2}"
}

# The --ms of each step on the path, for commands that name no output.
path_lasts() {
	report_holds "[.critical_path[].unit | capture(\"--ms=(?<ms>[0-9]+)\").ms | tonumber] == $1" "${@:2}"
}

# record FILE COMMAND...: by the library alone.
record() {
	PHASETRACE_OUTPUT=$PWD/$1 LD_PRELOAD=$LIBRARY "${@:2}"
}

# near BYTES: a jq filter for a figure within 5%.
near() {
	echo "(. > $1 * 0.95 and . < $1 * 1.05)"
}

@test "make and ninja give the true path at any -j, and weighted times add up" {
	need ninja
	local tool jobs
	for tool in make ninja; do
		for jobs in 1 2 8; do
			mkdir "$tool$jobs" && cp step ld "$tool$jobs"
			(cd "$tool$jobs" && plan | write_build)
			aside env -C "$tool$jobs" phasetrace run -q "$tool" -j$jobs
		done
	done
	await
	for trace in {make,ninja}{1,2,8}/phasetrace.data; do
		path_is "$(plan | longest_chain)" "$trace"
		# shellcheck disable=SC2016 # for jq
		phasetrace report --json --by unit "$trace" | holds '.wall_ns as $wall |
			[.roles, .tools] | all(([.[].weighted_ns] | add) / $wall | . > 0.95 and . < 1.001)'
	done
}

@test "ninja's path is the longest in its own graph, timed by its own log" {
	need ninja
	plan | write_build
	record trace ninja -j2
	path_is "$(ninja_plan | longest_chain)" trace
}

@test "a wait for a job slot is told from a wait for a dependency" {
	printf 'first.o 300 0\nlong.o 700 0\napp 20 0 first.o long.o\n' | write_build
	phasetrace run -q make -j1
	run -0 "$SANITIZED" report --critical-path
	[[ ${lines[2]} =~ ^long\.o.*%\ +[0-9.]+\ m?s$ ]]
	[[ ${lines[3]} =~ ^app.*declared$ ]]
	[[ $output == *"for a job slot"* ]]
}

@test "outputs and inputs that are bare operands are told apart" {
	plan | write_build operands
	infer -j2
	path_lasts '[350, 350, 350]'
}

@test "commands that name no files are tied by their waits" {
	plan | write_build mute
	infer -j8
	path_lasts '[350, 350, 350, 50]'
	phasetrace report --critical-path | grep -q observed
}

@test "a shell's redirections carry dependencies" {
	printf '%b\n' 'c: x b' '\tsleep 0.3; cat <b >c' 'x:' '\tsleep 0.2; touch x' \
		'b: a' '\tsleep 0.3 && cp a b' 'a:' '\tsleep 0.6; touch a' >Makefile
	infer -j1
	path_is '["a", "b", "c"]'
}

@test "steps are found through recursive makes and shells" {
	mkdir a b
	for part in a b; do
		printf '%b\n' "lib$part.a: ${part}0.o ${part}5.o" '\t../step -o $@ $^' \
			"$part%.o:" '\t../step --ms=$*00 -o $@' >$part/Makefile
	done
	# shellcheck disable=SC2016 # for make to expand
	printf '%b\n' 'app:' '\tfor d in a b; do (cd $$d && $(MAKE)); done' \
		'\t./ld -o app -La -la -Lb -lb' >Makefile
	phasetrace run -q make -j2
	path_is '["a5.o", "liba.a", "b5.o", "libb.a", "app"]'
}

@test "a step is not named for a temporary file" {
	printf '%b\n' 'check:' "\techo 'int main;' | cc -w -x c -o /dev/null - && echo yes" >Makefile
	infer
	report_holds '.critical_path | length == 1 and (.[0].unit | test("^[a-z]*sh -c echo"))'
}

@test "a response file names a link's inputs" {
	echo short.o >list
	printf '%b\n' 'all: short.o other.o app' 'short.o:' '\t./step --ms=300 -o $@' \
		'other.o:' '\t./step --ms=400 -o $@' 'app:' '\t./ld --ms=600 -o app @list' >Makefile
	infer -j1
	path_is '["short.o", "app"]'
}

@test "a link of files that no step is seen to write follows the steps before it" {
	printf '%b\n' 'app:' '\t./step --ms=300' '\t./ld -o app a.o' >Makefile
	infer -j1
	path_is '["step --ms=300", "app"]'
}

# Only uses.c includes the header, which its command does not show.
write_header_build() {
	echo '#include "made.h"' >uses.c
	echo 'int x;' >free.c
	printf '#!/bin/sh\ncc "$@" && sleep %s\n' 0.3 >uses
	printf '#!/bin/sh\ncc "$@" && sleep %s\n' 1 >free
	chmod +x uses free
	cat >build.ninja <<-'EOF'
		rule header
		  command = sleep 1.3; echo 'int y;' >$out
		rule compile
		  command = ./$script -MD -MF $out.d -c $in -o $out
		  depfile = $out.d
		build made.h: header
		build uses.o: compile uses.c || made.h
		  script = uses
		build free.o: compile free.c
		  script = free
	EOF
}

@test "a dependency file ties a generated header" {
	need ninja
	write_header_build
	record trace ninja -j1
	rm build.ninja
	run -0 "$SANITIZED" report --critical-path trace
	[[ ${lines[3]} == made.h* && ${lines[4]} == *uses*file ]]
}

@test "cargo's crates wait for build scripts and metadata, and a program for all" {
	need cargo
	load ../lib/workspace
	write_workspace 0
	phasetrace run -q cargo build -q --offline -j1 -p checker
	report_holds '[.critical_path[].unit | select(startswith("rustc") | not)] ==
		["base (build script)", "base (build script)", "base", "parser", "checker"]'
	run -0 "$SANITIZED" report --critical-path
	[[ $output =~ parser[^$'\n']*metadata ]]
	phasetrace simulate --json -j1 | holds '.assumptions | all(test("metadata") | not)'

	rm -r target
	phasetrace simulate --json -j1 | holds '.assumptions | all(test("metadata") | not)'
	report_holds .critical_path_exact
}

@test "the peak has the right size, time and holders, sampled or estimated" {
	printf 'a.o 1000 60\nb.o 1000 40\napp 300 70 a.o b.o\n' | write_build
	aside phasetrace run -q -o sampled make -j2
	record estimated make -j2
	await
	for trace in sampled estimated; do
		report_holds ".memory.peak_bytes | $(near 100e6)" $trace
		report_holds '.memory.at_ns < .wall_ns - .linking_ns' $trace
		phasetrace report $trace | grep '^Peak memory.*: step a.o 6. MB'
		report_holds '.memory | .peak_bytes == ([.holders[].bytes] | add)' $trace
	done
	phasetrace report estimated | grep -q '(estimated)'
	phasetrace report sampled | grep '^Peak memory' | lacks estimated
}

@test "an idle parent counts towards the peak" {
	local command=(./step --mb=50 -- ./ld --ms=800 --mb=30 -o app a.o)
	aside phasetrace run -q -o sampled "${command[@]}"
	record estimated "${command[@]}"
	await
	for trace in sampled estimated; do
		report_holds ".memory.peak_bytes | $(near 80e6)" $trace
		report_holds '.memory.holders[1].unit == "app"' $trace
		phasetrace report --memory $trace | grep -E '^step .* 5. MB .* waiting'
	done
}

@test "memory shared through fork or vfork counts once" {
	for sharing in --fork=3 --vfork; do
		aside phasetrace run -q -o "./sampled$sharing" ./step --ms=800 --mb=40 $sharing
		aside record "estimated$sharing" ./step --ms=800 --mb=40 $sharing
	done
	await
	for trace in {sampled,estimated}{--fork=3,--vfork}; do
		report_holds ".memory.peak_bytes | $(near 40e6)" "$trace"
	done
}

@test "a step that SIGKILL ended is shown with what ran then" {
	# shellcheck disable=SC2016 # for the inner shell
	run -137 phasetrace run -q sh -c './step -o early.o
		./step --ms=200000 --mb=10 -o other.o &
		./step --ms=800 --mb=30 --kill -o victim.o; status=$?
		kill $!; exit $status'
	run -0 "$SANITIZED" report
	[[ $output =~ step\ victim.o\ was\ killed\ by\ SIGKILL.*holding\ 3.\ MB ]]
	[[ $output =~ Running\ then:\ step\ other.o\ 1.\ MB,\ [a-z]*sh[^,]*$'\n' ]]
}
