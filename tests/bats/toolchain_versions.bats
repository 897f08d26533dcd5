# --phases with one old and one new toolchain. `make check-toolchains` has more.

load ../lib/common

check_cell() {
	# Without this, the inner bats would take itself for part of this one.
	run env -i HOME="$HOME" XDG_CACHE_HOME="${XDG_CACHE_HOME:-}" BUILD="$BUILD" \
		PATH="${PATH//$BATS_LIBEXEC:/}" "$ROOT/tests/toolchains/run" --installed "$1"
	((status != 77)) || skip "$1 is not installed"
	((status == 0))
}

@test "rustc 1.75, which inlines some of its timers" {
	check_cell rust-1.75.0
}

@test "gcc 16 and a stripped ld of binutils 2.46" {
	check_cell gxx-16.2.0
}
