# Markers where entries are not patched: cross-built, and run under qemu.

load ../lib/common
load ../lib/markers

SYSROOT=/usr/aarch64-linux-gnu

cross() {
	clang --target=aarch64-linux-gnu -fuse-ld=lld -O1 -D_GNU_SOURCE "$@"
}

@test "on aarch64 calls through the PLT are timed, and the report says so" {
	need clang ld.lld qemu-aarch64
	[[ -e $SYSROOT/lib/libc.so.6 ]] || skip 'no aarch64 libc'
	make -s -C "$ROOT" BUILD="$PWD/arm" CC="clang --target=aarch64-linux-gnu" \
		CFLAGS=-O0 LDFLAGS=-fuse-ld=lld WERROR=-Werror \
		"$PWD"/arm/libphasetrace{,-markers}.so
	export QEMU_LD_PREFIX=$SYSROOT PHASETRACE_OUTPUT=$PWD/phasetrace.data
	local traced=(qemu-aarch64 -E LD_PRELOAD="$PWD/arm/libphasetrace.so")

	# With main in a library too, its calls of the others go through the PLT.
	cross -fPIC -fsemantic-interposition -shared -o arguments.so "$PROGRAMS/arguments.c"
	cross -o arguments ./arguments.so
	qemu-aarch64 ./arguments >plain
	PHASETRACE_MARKERS='take_[^l]*,take_l[ai][rs]*,take_little' "${traced[@]}" ./arguments >traced
	diff plain traced
	calls_are 21 9 0
	report_holds '(.markers[0].reason | test("PLT.*x86-64 only")) and
		.markers[2].status == "refused" and all(.phases[]; .total_ns > 0)'

	rm phasetrace.data
	cross -pthread -o flows "$PROGRAMS/flows.c"
	PHASETRACE_MARKERS=pause,pthread_exit,usleep "${traced[@]}" ./flows end-threads >traced
	[[ $(xargs <traced) == "exited cancelled 2" ]]
	report_holds '.markers[1:] | all(.calls == 1)'
	phase_holds usleep '.total_ns >= 3e8'
}
