# phasetrace.h, for compiler authors.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/markers

# build_author COMPILER [FLAG...]
build_author() {
	"$@" -Wall -Wextra -pedantic -Werror -I "$ROOT/preload/include" -o author \
		"$PROGRAMS/author.c"
}

records_phases() {
	[[ $(./author) == 1 ]]
	[[ $(phasetrace run -q ./author) == 1 ]]
	export_holds '(.phases | INDEX(.name)) as { $compile, $parse } |
		$compile.args == ["main.x", "-O2"] and $parse.wall_ns > 3e7 and
		(.gc | map(.wall_ns)) == [$parse.gc_ns] and $parse.gc_ns > 2e7 and
		$compile.gc_ns == $parse.gc_ns'
	phase_holds token '.count == 1000'
}

@test "C has phases and pauses, PIE or not, and runs without the library" {
	build_author cc -std=c99 -D_DEFAULT_SOURCE -O2 -fPIE -pie
	records_phases
	build_author cc -fno-pie -no-pie
	records_phases
}

@test "the sum of short phases lies between the program's own timings" {
	build_author cc -O2
	local inside outside
	phasetrace run -q ./author spin >own
	read -r inside outside _ <own
	phase_holds spin ".count == 10000 and .total_ns >= $inside * 0.999 and .total_ns <= $outside"
}

@test "short phases of a process that never collects have no GC time" {
	build_author cc
	phasetrace run -q sh -c './author; ./author misuse'
	phase_holds token '.gc_ns == 0'
	phase_holds deep '.gc_ns == null'
}

@test "C++ has phases and pauses" {
	need c++
	build_author c++ -x c++ -O2 -fno-pie -no-pie
	records_phases
}

@test "so has a program built by clang and lld" {
	need clang ld.lld
	build_author clang -O2 -fuse-ld=lld -fno-pie -no-pie
	records_phases
}

@test "a static program builds and runs" {
	write_hello
	cc -static hello.c || skip "no static C library"
	build_author cc -static
	[[ $(./author) == 1 ]]
}

@test "with the library alone, phases make the root print its summary" {
	build_author cc
	TMPDIR=$PWD LD_PRELOAD=$LIBRARY ./author 2>&1 | grep -w parse
}

@test "unbalanced, huge, deep and null input is cut or ignored" {
	build_author cc
	[[ $(phasetrace run -q --granularity 0 ./author misuse) == 1 ]]
	phase_holds deep '.count == 5000'
	phase_holds open '.count == 1'
	export_holds '.gc == [] and any(.phases[]; .name | length == 4095)'
}

@test "another language finds the functions by dlsym" {
	need python3
	phasetrace run -q --granularity 0 python3 -c 'import ctypes
library = ctypes.CDLL(None)
library.phasetrace_begin_with(b"load", ctypes.c_size_t(1), (ctypes.c_char_p * 1)(b"a.py"))
library.phasetrace_end()'
	export_holds '[.phases[] | [.name, .args]] == [["load", ["a.py"]]]'
}

@test "a plain run loads none of the machinery" {
	phasetrace run -q cat /proc/self/maps >maps
	grep -q libphasetrace.so maps
	run -1 grep -iE 'phasetrace-markers|zydis|unwind' maps
}
