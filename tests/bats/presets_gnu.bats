# --phases in gcc and ld.bfd.

load ../lib/common
load ../lib/presets

# bats test_tags=gcc
@test "gcc has its stages and writes what it would have" {
	need gcc
	unchanged 0 gcc -O2 -g -c words.c
	has_phases parsing optimisation expand ira final "compile function"
	has_no_gaps
}

# bats test_tags=ld
@test "ld.bfd has its stages, or else those of LD_STATS, and writes what it would have" {
	need gcc ld.bfd
	local link=(gcc -fuse-ld=bfd '-Wl,--gc-sections' words.c -o words)
	unchanged 0 "${link[@]}"
	has_no_gaps
	if ldd "$(command -v ld.bfd)" | grep -q libbfd; then
		has_phases "add symbols" "remove unused sections" "size dynamic sections" "final link"
		return
	fi
	LD_STATS=$PWD/own.txt in_copy own "${link[@]}"
	local stages
	mapfile -t stages < <(sed -nE 's/^Stats: ([A-Za-z ]*[A-Za-z]) +[0-9]+ +[0-9].*/\1/p' own.txt)
	has_phases write "${stages[@]}"
	unchanged 0 sh -c 'gcc -c words.c && gcc -fuse-ld=bfd -Wl,-Map=map words.o'
	notes "would change the link map"
}

@test "g++ is unchanged, also when it fails" {
	need g++
	unchanged 0 g++ -O1 -g -c words.cc
	has_phases parsing "deferred definitions" optimisation
	unchanged 1 g++ -Dcounts=1 -c words.cc
	has_phases parsing
	unchanged 1 g++ -include missing.h -c words.cc
	has_phases parsing
}

@test "a failed link is unchanged" {
	need gcc ld.bfd
	unchanged 1 sh -c 'gcc -Dputs=missing -c words.c && gcc -fuse-ld=bfd words.o'
	has_phases "final link"
}

@test "gcc's passes are those that it dumps, with none that is switched off" {
	need gcc
	traced_in_copy gcc -O2 -c words.c -fdump-tree-all -fdump-rtl-all
	# These few dumps are not passes, and a number marks a pass's instance.
	printf '%s\n' traced/words.c.*[tr].* | sed 's/.*\.//' |
		grep -vxE 'original|gimple|statistics|.*debug' >dumped
	phasetrace report --json | jq -r '.phases[].name | sub("^rtl "; "")' >passes
	(($(wc -l <dumped) > 100))
	while read -r pass; do
		grep -qxF -e "$pass" -e "${pass%[0-9]}" passes || echo "$pass"
	done <dumped >missing
	diff /dev/null missing
	report_holds 'all(.phases[]; .name != "tsan" and .name != "graphite")'
}

# bats test_tags=gcc
@test "gcc's parsing takes as long as -ftime-report says, and functions are named" {
	need g++
	GRANULARITY=50 traced_in_copy g++ -O1 -ftime-report -c words.cc
	local seconds
	# The wall time is the last before the memory. GCC 15 prints no other.
	seconds=$(sed -n 's/^ phase parsing//p' traced/stderr |
		sed 's/([^)]*)//g' | awk '{ print $(NF - 1) }')
	has_no_gaps
	report_holds ".phases[] | select(.name == \"parsing\") |
		(.total_ns / 1e9 - $seconds | fabs) < 0.1 + $seconds / 4"
	export_holds 'any(.phases[]; .name == "compile function" and
		.args == ["distinct(char**)"] and .rss_end_bytes > 0)'
}

@test "link-time optimisation has phases" {
	need gcc
	unchanged 0 gcc -O2 -flto -frandom-seed=1 words.c -o words
	has_phases "link-time optimisation" expand
}

@test "gfortran has phases" {
	need gfortran
	unchanged 0 sh -c 'echo end >empty.f90 && gfortran -c empty.f90'
	has_phases parsing optimisation
}

@test "GCC's compilers of Ada, Go and D have phases" {
	echo 'procedure Tiny is begin null; end Tiny;' >tiny.adb
	printf 'package tiny\nfunc F() {}\n' >tiny.go
	echo 'void f() {}' >tiny.d
	local pair tested=0
	for pair in gnat1:tiny.adb go1:tiny.go d21:tiny.d; do
		[[ $(gcc -print-prog-name="${pair%:*}") == /* ]] || continue
		gcc -c "${pair#*:}"
		mv tiny.o plain.o
		phasetrace run -q --phases gcc -c "${pair#*:}"
		cmp plain.o tiny.o
		has_phases optimisation expand "compile function"
		KNOWN_GAPS='parsing. in d21' has_no_gaps
		tested=$((tested + 1))
	done
	((tested)) || skip 'none is installed'
}

@test "ccache still hits" {
	need gcc ccache
	export CCACHE_DIR=$PWD/cache
	write_hello
	phasetrace run -q --phases ccache gcc -c hello.c
	has_phases parsing
	ccache gcc -c hello.c
	phasetrace run -q --phases ccache gcc -c hello.c
	ccache --print-stats | grep -xP 'direct_cache_hit\t2'
}

@test "each preset skips a program that only has the name" {
	cc -rdynamic -o impostor "$ROOT/tests/programs/impostor.c"
	local name
	for name in cc1 ld.bfd clang lld rustc zig ghc; do
		cp impostor "$name"
		run -7 phasetrace run -q --phases "./$name" build-exe
		[[ $output == "" ]]
		notes "phases skipped $name"
		report_holds '.phases == []'
	done
}

@test "a program that no preset is for loads no decoder and gets no note" {
	phasetrace run -q --phases cat /proc/self/maps >maps
	grep -q libphasetrace maps
	run -1 grep -iE 'zydis|unwind' maps
	run -1 notes "phases skipped"
}
