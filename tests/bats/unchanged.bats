#!/usr/bin/env bats
# A traced build makes the same files, and gives a build tool no reason to redo them.

load ../lib/common

# same_outputs COMMAND...: what it leaves in ./out is the same, traced or not.
same_outputs() {
	mkdir out && "$@" && mv out bare
	mkdir out && phasetrace run -q -- "$@"
	[[ -n $(ls out) ]]
	diff -r bare out
	report_holds '(.links | length) >= 1'
}

# stays_built SOURCE PRODUCT COMMAND...: switching tracing redoes nothing.
stays_built() {
	local source=$1 product=$2
	shift 2
	"$@"
	for _ in 1 2; do
		phasetrace run -q -- "$@"
		report_holds 'all(.roles[]; .role != "compile" and .role != "link")'
	done

	touch "$source"
	phasetrace run -q -- "$@"
	report_holds 'any(.roles[]; .role == "compile")'
	local built
	built=$(stat -Lc %y "$product")
	"$@"
	[[ $(stat -Lc %y "$product") == "$built" ]]
}

@test "gcc makes the same object and executable" {
	need gcc
	write_hello
	same_outputs sh -c 'gcc -g -O2 -c -o out/a.o hello.c && gcc -o out/a out/a.o'
}

@test "clang makes the same object and executable" {
	need clang
	write_hello
	same_outputs sh -c 'clang -g -O2 -c -o out/a.o hello.c && clang -o out/a out/a.o'
}

@test "rustc makes the same object and executable" {
	need rustc
	echo 'fn main() { println!("hello"); }' >hello.rs
	same_outputs rustc --emit=obj,link -C codegen-units=1 --out-dir out hello.rs
}

@test "ghc makes the same object and executable" {
	need ghc
	echo 'main = putStrLn "hello"' >Main.hs
	same_outputs ghc -v0 -dynamic -outputdir out -o out/main Main.hs
}

@test "make has nothing to redo" {
	write_hello
	stays_built hello.c hello make -s hello
}

@test "ninja has nothing to redo" {
	need ninja
	write_hello
	printf 'rule cc\n  command = cc -o hello hello.c\nbuild hello: cc hello.c\n' >build.ninja
	stays_built hello.c hello ninja
}

@test "cargo has nothing to redo, a build script included" {
	need cargo
	mkdir src
	printf '[package]\nname = "hello"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
	echo 'fn main() {}' >src/main.rs
	echo 'fn main() {}' >build.rs
	stays_built src/main.rs target/debug/hello cargo build -q --offline
}
