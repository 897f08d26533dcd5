#!/usr/bin/env bats
# Runs the blocks of docs/build-systems.md, each in a small project.

load ../lib/common

# follow HEADING: runs the block under that heading.
follow() {
	awk -v heading="## $1" '
		/^## / { here = $0 == heading }
		/^```/ { inside = !inside; next }
		here && inside' "$ROOT/docs/build-systems.md" >"$BATS_TEST_TMPDIR/recipe"
	[[ -s $BATS_TEST_TMPDIR/recipe ]] && sh -e "$BATS_TEST_TMPDIR/recipe"
}

shows_a_build() {
	report_holds 'any(.roles[]; .role == "compile") and (.links | length) == 1'
}

write_makefile() {
	write_hello
	printf 'hello: hello.c\nclean:\n\trm -f hello\n' >Makefile
}

@test "every recipe has a test" {
	diff <(sed -n 's/^## //p' "$ROOT/docs/build-systems.md") \
		<(sed -n 's/^@test "recipe: \(.*\)" {$/\1/p' "$BATS_TEST_FILENAME")
}

@test "recipe: make" {
	write_makefile
	follow make
	shows_a_build
}

@test "recipe: ninja" {
	need ninja
	write_hello
	printf 'rule cc\n  command = cc -o hello hello.c\nbuild hello: cc hello.c\n' >build.ninja
	follow ninja
	shows_a_build
	grep -q hello.c build.html
}

@test "recipe: cmake" {
	need cmake
	write_hello
	printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(hello C)' \
		'add_executable(hello hello.c)' >CMakeLists.txt
	follow cmake
	shows_a_build
	report_holds '.links == [] and any(.roles[]; .role == "probe")' configure.data
}

@test "recipe: meson" {
	need meson ninja
	write_hello
	printf '%s\n' "project('hello', 'c')" "executable('hello', 'hello.c')" >meson.build
	CC=cc follow meson
	shows_a_build
}

@test "recipe: cargo" {
	need cargo
	cargo init -q --offline --vcs none --name hello
	follow cargo
	shows_a_build
	report_holds '.phases != []'
}

@test "recipe: cabal" {
	need cabal ghc
	export CABAL_DIR=$PWD/cabal
	mkdir cabal && : >cabal/config
	echo 'main = putStrLn "hello"' >Main.hs
	printf '%s\n' 'cabal-version: 2.0' 'name: hello' 'version: 0' 'build-type: Simple' \
		'executable hello' '  main-is: Main.hs' '  build-depends: base' \
		'  default-language: Haskell2010' >hello.cabal
	follow cabal
	report_holds 'any(.tools[]; .tool == "ghc") and any(.links[]; .output | endswith("hello"))'
}

@test "recipe: A wrapped CC" {
	need pkg-config
	make -s -C "$ROOT" -o all install BUILD="$BUILD" PREFIX="$PWD/prefix"
	write_makefile
	PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig follow 'A wrapped CC'
	shows_a_build
}

@test "recipe: A CI gate" {
	need git
	git init -q project && cd project
	printf 'all:\n\tsleep 0\nclean:\n' >Makefile
	git add Makefile
	git -c user.name=test -c user.email=test@example.invalid commit -qm base
	printf 'all:\n\tsleep 0.2\nclean:\n' >Makefile
	BASE=HEAD run -1 follow 'A CI gate'
	[[ $output == *Regression* && -s build.html ]]
}
