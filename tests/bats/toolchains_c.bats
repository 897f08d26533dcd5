# Tools, roles, units and links of real C, C++ and Fortran toolchains.
# shellcheck disable=SC2016 # jq's variables, and those of scripts

load ../lib/common
load ../lib/toolchains

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	write_sources
}

@test "gcc compiles, assembles, and waits for collect2" {
	trace gcc hello.c
	lists true 'gcc driver hello.c' 'cc1 compile hello.c' 'as assemble hello.c' \
		'collect2 driver a.out' 'ld.bfd link a.out'
	links_are 'gcc ld.bfd a.out'

	phasetrace export --format json >processes.json
	phasetrace report --json | holds '
		($export[0].processes | INDEX(.tool)) as $of
		| .linker_wait_ns == $of.collect2.wall_ns and .linking_ns == .linker_wait_ns
		and .links[0].linker_ns == $of["ld.bfd"].wall_ns and .links[0].lto_ns == 0
		and .links[0].waiter_rss_bytes == $of.collect2.parent_rss_bytes
		and .assembler_wait_ns == $of.as.wall_ns
		and (.roles | INDEX(.role).driver | .count == 2 and .wall_ns == $of.gcc.wall_ns)
		and (([.tools[].weighted_ns] | add) - $of.gcc.wall_ns | fabs) < 100' \
		--slurpfile export processes.json
}

@test "each of several sources keeps its name, through files, pipes and @file" {
	local way
	echo 'hello.c a.c -o app' >arguments
	for way in -O0 -pipe -save-temps; do
		trace gcc "$way" @arguments
		lists '.role != "driver" and .role != "preprocess"' \
			'cc1 compile hello.c' 'as assemble hello.c' \
			'cc1 compile a.c' 'as assemble a.c' 'ld.bfd link app'
	done
}

@test "-E preprocesses, -S assembles nothing, and -x names a language" {
	trace gcc -E a.c -o a.i
	lists '.parent' 'cc1 preprocess a.c'
	trace gcc -S a.c
	lists '.parent' 'cc1 compile a.c'
	cp a.s a.txt
	trace gcc -x assembler -c a.txt
	lists '.parent' 'as assemble a.txt'
	trace gcc -x c -c - -o piped.o <a.c
	lists '.parent' 'cc1 compile piped.o' 'as assemble piped.o'
	report_holds '.links == [] and .linker_wait_ns == 0'
}

@test "a driver that only links is part of the link" {
	gcc -c hello.c
	trace gcc hello.o -o app
	links_are 'null ld.bfd app'
	report_holds '.links[0].wait_ns == (.tools | INDEX(.tool).gcc.wall_ns)
		and .links[0].waiter_rss_bytes == null'
}

@test "LTO is split from the linker's time, and its assembler is no assembler wait" {
	gcc -flto -O1 -c hello.c a.c
	trace gcc -flto=2 -flto-partition=max -O1 hello.o a.o -o app
	links_are 'null ld.bfd app'
	export_holds 'all(.processes[]; .unit == "app" or .role == "probe")'
	report_holds '(.tools | INDEX(.tool)) as $of
		| .links[0].lto_ns == $of["lto-wrapper"].wall_ns
		and .links[0].linker_ns == $of["ld.bfd"].wall_ns - .links[0].lto_ns
		and $of.as.count > 0 and .assembler_wait_ns == 0'
	phasetrace report | grep -q '^Linker wait .* LTO code generation'
}

@test "g++ runs cc1plus" {
	need g++
	trace g++ -c -x c++ a.c
	lists true 'g++ driver a.c' 'cc1plus compile a.c' 'as assemble a.c'
}

@test "gfortran runs f951" {
	need gfortran
	printf 'program p\nend\n' >p.F90
	trace gfortran p.F90 -o p
	lists '.role != "driver"' 'f951 compile p.F90' 'as assemble p.F90' 'ld.bfd link p'
}

@test "a cross toolchain's names lose their prefix and version" {
	cp "$(command -v as)" arm-none-eabi-as
	cp "$(command -v ld.bfd)" riscv64-unknown-linux-musl-ld.bfd-2.40
	gcc -S a.c
	trace sh -c './arm-* a.s -o a.o && ./riscv64-* -shared a.o -o a.so'
	lists '.parent' 'as assemble a.s' 'ld.bfd link a.so'
}

@test "clang compiles by itself, or drives" {
	need clang ld.lld
	trace clang -c a.c
	lists true 'clang compile a.c'
	trace clang -fuse-ld=lld hello.c -o app
	lists true 'clang driver hello.c' 'clang compile hello.c' 'lld link app'
	links_are 'clang lld app'
}

@test "LTO inside the linker is unknown, not zero" {
	need clang ld.lld
	trace clang -flto -fuse-ld=lld hello.c
	report_holds '.links[0] | .lto_ns == null and .linker_ns > 0'
	phasetrace report | grep -q '^Linker wait .* lld with LTO'
}

@test "gold and lld are linkers under gcc" {
	need ld.gold ld.lld
	trace gcc -fuse-ld=gold hello.c
	links_are 'gcc ld.gold a.out'
	trace gcc -fuse-ld=lld hello.c
	links_are 'gcc lld a.out'
}

@test "the fork in which mold works is counted, but not as a run" {
	need mold
	gcc -c hello.c
	# The pipe stays open until the fork has ended.
	trace sh -c 'gcc -fuse-ld=mold hello.o | cat'
	phasetrace export --format json >processes.json
	phasetrace report --json | holds '
		[$export[0].processes[] | select(.tool == "mold")] as $molds
		| (.links | length) == 1 and [$molds[].forked] == [false, true]
		and $molds[1].max_rss_bytes > $molds[0].max_rss_bytes
		and (.tools | INDEX(.tool).mold | .count == 1
			and .cpu_ns == ([$molds[].cpu_ns] | add)
			and .max_rss_bytes == $molds[1].max_rss_bytes)' \
		--slurpfile export processes.json
}

@test "archivers name the archive" {
	gcc -c a.c
	trace sh -c 'ar rc one.a a.o && gcc-ar rc two.a a.o && ranlib one.a'
	lists '.role == "archive"' 'ar archive one.a' 'ar archive two.a' 'ranlib archive one.a'
}

@test "ccache starts gcc twice on a miss, and nothing on a hit" {
	need ccache
	export CCACHE_DIR=$PWD/cache
	touch -d '1 minute ago' a.c
	trace ccache gcc -c a.c
	lists '.role != "driver"' 'ccache cache a.c' 'cc1 preprocess a.c' \
		'cc1 compile a.c' 'as assemble a.c'
	trace ccache gcc -c a.c
	lists true 'ccache cache a.c'
}

@test "a stand-in linker's 300 ms are linker wait" {
	write_script slow/ld 'sleep 0.3'
	trace gcc -B slow hello.c
	links_are 'gcc ld a.out'
	report_holds '.links[0] | .linker_ns >= 300e6 and .wait_ns >= .linker_ns and .wait_ns < 3e9'
}

@test "questions to the toolchain are probes, and -v beside a source is none" {
	trace sh -c 'gcc -v; gcc -Wl,--version; gcc -E -dM - </dev/null; ld -v
		gcc -print-file-name=libc.a; gcc -### a.c; gcc -v -S a.c' >/dev/null 2>&1
	lists '.role != "probe" and .parent' 'gcc driver a.c' 'cc1 compile a.c'
	report_holds '.links == [] and (.tools | INDEX(.tool)["ld.bfd"].count) == 2'
}
