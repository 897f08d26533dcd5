#!/usr/bin/env bats
# Fresh profiles from the installed compilers, alone and with a trace.
# shellcheck disable=SC2016 # they are ninja's and jq's

load ../lib/common
load ../lib/profiles

# placed NAME TOOL FILE...: with the trace, all phases of that name lie in
# processes of that tool.
placed() {
	phases_hold '.processes as $all | all_of("'"$1"'") | length > 0 and all(. as $phase |
		any($all[]; .id == $phase.process and (.tool | test("'"$2"'")) and
			($phase.start_ns == null or ($phase.start_ns >= .start_ns and
				$phase.start_ns <= .start_ns + .wall_ns))))' phasetrace.data "${@:3}"
}

@test "rustc: run_linker agrees between time-passes and self-profile" {
	need rustc
	echo 'fn main() {}' >demo.rs
	# rustc now and then exits before its profile is whole.
	for _ in 1 2 3; do
		rm -rf profiles
		RUSTC_BOOTSTRAP=1 phasetrace run -q rustc -Z time-passes -Z self-profile=profiles \
			-Z self-profile-events=default,args demo.rs 2>passes
		[[ $(phasetrace report profiles 2>&1) == *'cut short'* ]] || break
	done

	local passes_ns
	passes_ns=$(quietly report --json passes | jq '.phases[] | select(.name == "run_linker").total_ns')
	# The thread may be preempted between the two timers.
	totals_hold "the(\"run_linker\").total_ns / $passes_ns | . > 0.5 and . < 2" profiles
	phases_hold 'any(all_of("typeck")[]; .args[0] | test("main"))' profiles
	placed run_linker rustc profiles
	placed run_linker rustc passes
	placed run_linker rustc - <passes
	shows 'count twice' report --by phase phasetrace.data profiles passes
}

@test "rustc: time-passes as JSON" {
	need rustc
	echo 'pub fn f() {}' >demo.rs
	RUSTC_BOOTSTRAP=1 rustc -Z time-passes -Z time-passes-format=json \
		--crate-type lib --emit metadata demo.rs 2>passes
	phases_hold "(.phases | length) == $(wc -l <passes) and the(\"total\").rss_end_bytes > 1e6" passes
}

@test "clang: each profile goes under the compiler that wrote it" {
	need clang
	write_hello
	cp hello.c other.c
	phasetrace run -q sh -c 'for file in *.c; do clang -ftime-trace -c $file & done; wait'
	totals_hold "the(\"ExecuteCompiler\").total_ns == $(jq -s \
		'[.[].traceEvents[] | select(.name == "ExecuteCompiler").dur * 1000] | add' ./*.json)" ./*.json

	local unit filter='.processes as $all | the("ExecuteCompiler").process as $id |
		first($all[] | select(.id == $id).unit)'
	for unit in hello other; do
		cp $unit.json by-pid
		phases_hold "$filter == \"$unit.c\"" by-pid phasetrace.data
		# From another pid namespace, and on no clock.
		jq 'del(.beginningOfTime, .traceEvents[].pid)' by-pid >$unit.c.json
		phases_hold "$filter == \"$unit.c\"" phasetrace.data $unit.c.json
	done
}

@test "a profile of another build is under no process" {
	need clang
	write_hello
	phasetrace run -q clang -c hello.c
	phases_hold 'the("ExecuteCompiler").process == null' phasetrace.data "$PROFILES/chrome/clang.json"
	shows 'could not be matched to one process' report phasetrace.data "$PROFILES/chrome/clang.json"
}

@test "lld" {
	need clang ld.lld
	write_hello
	phasetrace run -q clang -fuse-ld=lld -Wl,--time-trace hello.c -o hello
	placed ExecuteLinker lld hello.time-trace
}

@test "gcc" {
	need gcc
	write_hello
	phasetrace run -q gcc -O2 -ftime-report -c hello.c 2>report
	phases_hold "(.phases | length) == $(grep -c '%)' report)" report
	placed 'phase setup' cc1 report
}

@test "mold" {
	need gcc mold
	write_hello
	phasetrace run -q gcc -fuse-ld=mold -Wl,--perf hello.c >perf
	phases_hold "(.phases | length) == $(wc -l <perf) - 1" perf
	placed all mold perf
}

@test "ninja" {
	need ninja
	printf 'rule make\n command = sleep 0.1; touch $out\n' >build.ninja
	printf 'build %s: make\n' a b c d e f >>build.ninja
	ninja -j6
	rm b d e
	phasetrace run -q ninja -j3
	totals_hold '([.phases[].name] | sort) == ["b", "d", "e"] and
		all(.phases[]; .total_ns >= 100e6)' .ninja_log
	placed b ninja .ninja_log

	# From version 6 a row has the date of its step's start, not of its end.
	grep -q 'log v5' .ninja_log || return 0
	echo '# ninja log v6' >v6.log
	sed 1d .ninja_log | while read -r start end date name hash; do
		printf '%s\t' "$start" "$end" $((date - (end - start) * 1000000)) "$name"
		echo "$hash"
	done >>v6.log
	placed b ninja v6.log
}

@test "ghc: -ddump-timings and -v2" {
	need ghc
	printf 'module A where\nf :: Int\nf = 1\n' >A.hs
	phasetrace run -q ghc -v2 -ddump-timings -fno-code A.hs >dump 2>&1
	ghc -v2 -fno-code -fforce-recomp A.hs >verbose 2>&1
	phases_hold 'the("Parser") | .args == ["A"] and .allocated_bytes > 0' dump
	phases_hold 'the("Parser") | .args == ["A"] and .allocated_bytes > 0' verbose
	placed Parser ghc dump
}

@test "ghc: the eventlog agrees with the runtime's own statistics" {
	need ghc
	ghc -v0 -threaded -eventlog -rtsopts -outputdir . -o requests "$ROOT/tests/programs/Requests.hs"
	phasetrace run -q ./requests +RTS -N2 -l -tstatistics --machine-readable
	phases_hold "(.gc | length) == $(sed -n 's/.*"num_GCs", "\([0-9]*\)".*/\1/p' statistics) and
		([.phases[].thread] | sort) == [\"worker 0\", \"worker 1\"]" requests.eventlog
	placed request requests requests.eventlog
}

@test "zig" {
	need zig
	echo 'export fn twice(x: i32) i32 { return x *% 2; }' >demo.zig
	ZIG_LLVM_TIME_TRACE_FILE=llvm.json ZIG_LLVM_TIME_TRACE_GRANULARITY=0 \
		ZIG_GLOBAL_CACHE_DIR=cache zig build-obj -OReleaseFast demo.zig
	[[ -e llvm.json ]] || skip 'this zig writes no time trace'
	totals_hold "the(\"OptModule\").total_ns == $(jq \
		'[.traceEvents[] | select(.name == "OptModule").dur * 1000] | add' llvm.json)" llvm.json
}

@test "scalac" {
	need scalac java
	echo 'class Demo' >Demo.scala
	phasetrace run -q scalac -Yprofile-enabled -Yprofile-destination profile.csv \
		-Ystop-after:parser Demo.scala
	totals_hold "the(\"parser\").total_ns == $(awk -F , '$6 == "parser" { print $11 }' profile.csv)" profile.csv
	placed parser java profile.csv
}
