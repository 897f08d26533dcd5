# Whole builds by make, CMake, Meson and configure scripts.
# shellcheck disable=SC2016 # jq's and make's variables

load ../lib/common
load ../lib/toolchains

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	write_sources
	export CC=gcc
}

@test "make -j runs links side by side, and a share of wall time counts them once" {
	# Each stand-in waits for the other, so they must overlap.
	write_script slow/ld 'touch "started.$$"' \
		'until [ "$(ls started.* | wc -l)" = 2 ]; do sleep 0.01; done'
	printf 'all: one two\none two: hello.o\n\tgcc -B slow hello.o -o $@\n' >Makefile
	trace make -s -j2
	links_are 'make ld one' 'make ld two'
	report_holds '.linker_wait_ns == ([.links[].wait_ns] | add)
		and .linking_ns < .linker_wait_ns and .linking_ns >= ([.links[].wait_ns] | max)'
}

@test "a recursive make counts once, and its two main.c stay apart" {
	mkdir one two
	cp a.c one/main.c
	cp b.c two/main.c
	printf 'all:\n\t$(MAKE) -C one main.o\n\t$(MAKE) -C two main.o\n' >Makefile
	trace make -s
	lists '.role == "compile"' 'cc1 compile one/main.c' 'cc1 compile two/main.c'
	report_holds '(.tools | INDEX(.tool).make) as $make
		| $make.count == 3 and $make.wall_ns <= .wall_ns'
}

write_cmake_project() {
	cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.16)
		project(demo C)
		include(CheckCSourceRuns)
		check_c_source_runs("int main(void) { return 0; }" RUNS)
		add_library(ab STATIC a.c)
		add_executable(hello hello.c)
		target_link_libraries(hello ab)
	END
}

@test "CMake's checks are no links, and the programs run are strace's execs" {
	need cmake ninja strace
	strace -o /dev/null true || skip 'ptrace is not allowed here'
	write_cmake_project
	local build='cmake -G Ninja -B out . >/dev/null && ninja -C out >/dev/null'

	strace -ff -qq --seccomp-bpf -e trace=execve,execveat -o calls sh -c "$build"
	rm -r out
	trace sh -c "$build"
	report_holds "([.tools[].count] | add) == $(cat calls.* | grep -c '^execve.* = 0$')"
	lists '.role | IN("compile", "link", "archive")' 'cc1 compile a.c' \
		'cc1 compile hello.c' 'ar archive libab.a' 'ranlib archive libab.a' \
		'ld.bfd link hello'
	report_holds '[.links[].output] == ["hello"]
		and (.tools | INDEX(.tool)["ld.bfd"].count) > 3'
}

@test "Meson's checks are no compiles, links or archives" {
	need meson ninja
	cat >meson.build <<-'END'
		project('demo', 'c')
		meson.get_compiler('c').has_function('puts')
		executable('hello', 'hello.c', link_with: static_library('ab', 'a.c'))
	END
	trace sh -c 'meson setup out && ninja -C out' >/dev/null
	lists '.role | IN("compile", "link", "archive")' 'cc1 compile a.c' \
		'cc1 compile hello.c' 'ar archive libab.a' 'ld.bfd link hello'
	lists '.tool == "meson"' 'meson build'
}

@test "a configure script is a build tool, and its checks are probes" {
	need autoconf
	printf '%s\n' 'AC_INIT([demo], [1])' AC_PROG_CC >configure.ac
	autoconf
	trace sh -c './configure -q && make -s hello'
	lists '.role | IN("compile", "link")' 'cc1 compile hello.c' 'ld.bfd link hello'
	export_holds '[.processes[] | select(.tool == "configure").role] | unique == ["build"]'
}
