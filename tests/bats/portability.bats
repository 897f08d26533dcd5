#!/usr/bin/env bats
# Other systems than the one at hand. tests/toolchains/systems has the slow
# checks, with other compilers and C libraries.

load ../lib/common
load ../lib/launch

teardown() {
	leave_public_directory
}

traced() {
	rm -f phasetrace.data
	env LD_PRELOAD="$LIBRARY" PHASETRACE_OUTPUT=phasetrace.data "$@"
}

# A static child's status is known only from its parent's records.
build_static() {
	echo 'int main(void) { return 5; }' | cc -static -x c -o static - || skip 'no static libc'
}

static_child_is_recorded() {
	export_holds '.processes | length == 2 and .[1].parent == .[0].id
		and .[1].opaque and .[1].exit_code == 5 and .[1].pid > 0'
}

@test "a build without Zydis, libiberty and libunwind works, and names each" {
	[[ $HOSTTYPE == x86_64 ]] || skip 'Zydis is for x86-64'
	mkdir -p absent/{Zydis,libiberty} bare
	echo '#error' | tee absent/{Zydis/Zydis.h,libiberty/demangle.h,demangle.h} >absent/libunwind.h
	cp -a "$BUILD"/{generated,plain,module,x86_64,without*.stamp} bare
	[[ ! -d $BUILD/i386 ]] || cp -a "$BUILD/i386" bare

	run -0 make -s -C "$ROOT" BUILD="$PWD/bare" CPPFLAGS="-I$PWD/absent" CFLAGS=-O0 WERROR=-Werror
	[[ $output == *'without libiberty'*'without libunwind'*'without Zydis'* ]]
	"$ROOT/tests/lib/main-job" "$PWD"/bare/{phasetrace,libphasetrace.so} --no-phases

	write_hello
	bare/phasetrace run -q --phases --stacks gcc hello.c
	bare/phasetrace report --by role | tr -s ' \n' ' ' >notes
	grep 'built without Zydis' notes
	grep 'libunwind.so.8 is missing' notes
	echo '[{"ph": "X", "name": "_Z1fv", "ts": 0, "dur": 9, "pid": 1, "tid": 1}]' >profile.json
	bare/phasetrace report --by phase profile.json | tr -s ' \n' ' ' | grep 'built without libiberty'
}

@test "the demo names the packages for dnf, pacman and apk" {
	for manager in dnf pacman apk; do
		mkdir "$manager" && ln -s /bin/false "$manager/$manager"
		# shellcheck disable=SC2016 # for the inner shell
		run -0 env PATH="$PWD/$manager" "$BASH" -c 'source "$1" && provide_build_packages' - \
			"$ROOT/scripts/packages.bash"
		[[ $output == *"as root: $manager "*zstd* ]]
	done
}

@test "pidfd_spawn and pidfd_spawnp record their child" {
	build_static
	cc -D_GNU_SOURCE -o newer_calls "$ROOT/tests/programs/newer_calls.c" -ldl
	run ./newer_calls pidfd_spawn ./static
	((status != 77)) || skip 'this glibc or kernel has no pidfd_spawn'
	run -5 traced ./newer_calls pidfd_spawn ./static
	static_child_is_recorded
	PATH=$PWD:$PATH run -5 traced ./newer_calls pidfd_spawnp static
	static_child_is_recorded
}

@test "a 32-bit program with a 64-bit time_t has its waits recorded" {
	[[ -e $BUILD/libphasetrace32.so ]] || skip 'no 32-bit library'
	build_static
	cc -m32 -D_GNU_SOURCE -D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64 -o newer_calls \
		"$ROOT/tests/programs/newer_calls.c" -ldl
	nm -D newer_calls | grep __wait4_time64 || skip 'this glibc has no 64-bit time_t'
	nm -D "$BUILD/libphasetrace32.so" | grep 'T __prctl_time64'
	for call in wait3 wait4; do
		LIBRARY=$BUILD/libphasetrace32.so run -5 traced ./newer_calls "$call" ./static
		static_child_is_recorded
	done
}

@test "a program with file capabilities is opaque, except to root" {
	need_root
	need setcap
	enter_public_directory
	cp "$LIBRARY" /bin/true .
	setcap cap_net_bind_service=ep true || skip 'this file system has no capabilities'
	run -0 as_nobody env LD_PRELOAD="$PWD/libphasetrace.so" PHASETRACE_OUTPUT=phasetrace.data \
		sh -c './true; ./true; :'
	[[ -z $output ]]
	phasetrace report | tr -s ' \n' ' ' | grep '2 opaque processes.*capabilities'
	traced sh -c './true; :'
	export_holds '.processes | length == 2 and all(.opaque | not)'
}
