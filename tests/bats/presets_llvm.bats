# --phases in clang, lld and zig: LLVM's time profiler.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/presets

need_zig() {
	need zig
	export ZIG_GLOBAL_CACHE_DIR=$PWD/cache ZIG_LOCAL_CACHE_DIR=$PWD/cache
}

# bats test_tags=clang,lld
@test "clang and lld have their phases and write what they would have" {
	need clang ld.lld
	GRANULARITY=0 unchanged 0 clang -O2 -g -fuse-ld=lld words.c -o words
	has_phases Frontend Backend LinkerDriver::link elf::writeResult \
		elf::parseFile elf::markLive "Parse input files" "Write output file"
	has_no_gaps
	export_holds '.processes as $all | [.phases[] |
		select(.name == "Frontend" or .name == "Write output file") |
		$all[.process] as $in | select(.start_ns >= $in.start_ns and
		.start_ns + .wall_ns <= $in.start_ns + $in.wall_ns) |
		[.name, ($in.tool | ltrimstr("ld."))]] | unique ==
		[["Frontend", "clang"], ["Write output file", "lld"]]'
}

@test "a failed compile or link is unchanged" {
	need clang ld.lld
	unchanged 1 clang -Dargv=1 -c words.c
	has_phases ExecuteCompiler
	unchanged 1 clang -include missing.h -c words.c
	unchanged 1 sh -c 'clang -Dputs=missing -c words.c && clang -fuse-ld=lld words.o'
	has_phases LinkerDriver::link
}

@test "clang's phases are those of its own time trace" {
	need clang
	in_copy own clang -O1 -c words.c -ftime-trace -ftime-trace-granularity=0
	GRANULARITY=0 traced_in_copy clang -O1 -c words.c
	same_events_as own/words.json
}

# bats test_tags=clang,lld
@test "clang and lld have every event of their own time traces" {
	need clang ld.lld
	in_copy own sh -c 'clang -O1 -c words.c -ftime-trace -ftime-trace-granularity=0 &&
		clang -fuse-ld=lld words.o -o words \
			-Wl,--threads=1,--time-trace,--time-trace-granularity=0'
	GRANULARITY=0 traced_in_copy sh -c 'clang -O1 -c words.c &&
		clang -fuse-ld=lld -Wl,--threads=1 words.o -o words'
	has_events_of own/words.json clang
	has_events_of own/words.time-trace lld
}

@test "the granularity reaches LLVM" {
	need clang
	GRANULARITY=2000 traced_in_copy clang -O2 -c words.c
	export_holds '[.phases[] | select(.start_ns) | .wall_ns] | min >= 2e6'
}

@test "a time trace that the user asked for is written, and not recorded" {
	need clang ld.lld
	traced_in_copy sh -c 'clang -ftime-trace -c words.c &&
		clang -fuse-ld=lld -Wl,--time-trace words.o -o words'
	holds 'any(.traceEvents[]; .name == "ExecuteCompiler")' <traced/words.json
	holds 'any(.traceEvents[]; .name == "ExecuteLinker")' <traced/words.time-trace
	report_holds 'all(.phases[]; .name | test("^(elf|LinkerDriver)::"))'
	notes "time trace of its own"
}

@test "ThinLTO's phases are on lld's worker threads" {
	need clang ld.lld
	GRANULARITY=0 unchanged 0 clang -O2 -flto=thin -fuse-ld=lld words.c -o words
	export_holds '(.phases[] | select(.name == "LinkerDriver::link")) as $link |
		any(.phases[]; .name == "OptFunction" and .args == ["main"] and
		.process == $link.process and .thread != $link.thread)'
}

@test "the profiler is not started under a limit on file size" {
	need clang
	GRANULARITY=0 unchanged 0 bash -c 'ulimit -f 64 && clang -O2 -c words.c'
	notes "limit on file size"
}

@test "ccache still hits for clang" {
	need clang ccache
	export CCACHE_DIR=$PWD/cache
	write_hello
	ccache clang -c hello.c
	phasetrace run -q --phases ccache clang -c hello.c
	ccache --print-stats | grep -xP 'direct_cache_hit\t1'
}

# bats test_tags=zig
@test "zig's phases are those of its own time trace, and its output is unchanged" {
	need_zig
	local build=(zig build-obj -OReleaseFast -fstrip sum.zig)
	GRANULARITY=0 unchanged 0 "${build[@]}"
	ZIG_LLVM_TIME_TRACE_FILE=own.json ZIG_LLVM_TIME_TRACE_GRANULARITY=0 \
		in_copy own "${build[@]}"
	same_events_as own/own.json
	KNOWN_GAPS='markLive. in .*zig' has_no_gaps
	unchanged 1 sh -c 'echo "const broken" >>sum.zig && "$@"' - "${build[@]}"
	notes "only where it runs LLVM"
}

@test "zig cc has clang's and lld's phases" {
	need_zig
	GRANULARITY=0 traced_in_copy zig cc -O2 -c words.c
	has_phases ExecuteCompiler Frontend Backend "Write output file"
}
