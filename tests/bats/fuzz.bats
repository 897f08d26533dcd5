#!/usr/bin/env bats
# The fuzz targets still link, have seeds and accept them.

load ../lib/common

@test "every fuzz target replays its seeds under ASan and UBSan" {
	for source in "$ROOT"/tests/fuzz/*.c; do
		target=$(basename "$source" .c)
		echo "$target"
		"$BUILD/replay/$target" "$BUILD/seeds/$target"/*
	done
}
