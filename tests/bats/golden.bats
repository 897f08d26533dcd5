#!/usr/bin/env bats
# Whole outputs, held to stored copies.

load ../lib/common

@test "every command and view prints its golden output" {
	"$ROOT/tests/golden/run"
}
