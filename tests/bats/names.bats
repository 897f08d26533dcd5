# What processes, units and jobs are called, with real tools.
# shellcheck disable=SC2016 # make's and the inner shells' variables

load ../lib/common
load ../lib/toolchains

# takes_values TOOL UNIT ARGUMENTS: with each option on stdin, a value that looks
# like a file leaves the unit alone. A stand-in for the tool saves the time.
takes_values() {
	local option
	cp /bin/true "$1"
	while read -r option; do
		echo "./$1 $option value.c $3"
	done >commands
	(($(wc -l <commands) > 3))
	trace sh ./commands
	phasetrace export --format json |
		jq --arg unit "$2" '[.processes[1:][] | select(.unit != $unit) | .argv[1]]' | holds '. == []'
}

@test "every option that clang lists with a value takes one" {
	need clang
	clang --help-hidden | sed -nE 's/^  (-[^ =<]+) <.*/\1/p' | takes_values clang m.c '-c m.c -o m.o'
}

@test "every option that gcc lists with a value takes one" {
	# Here -MD and its aliases are cc1's, and have no value in the driver.
	gcc --help=separate | sed -nE 's/^  (-[-a-zA-Z]+) .*/\1/p' | grep -v -e '^-M*D$' -e '^--write-' |
		takes_values gcc m.c '-c m.c -o m.o'
}

@test "every option that as lists with a value takes one" {
	as --help | sed -nE 's/^  (-[-a-zA-Z]+) [A-Z]{3}.*/\1/p' | takes_values as m.s m.s
}

@test "every option that nasm lists with a value takes one" {
	need nasm
	nasm -h | sed -nE 's/^ +(-[-@a-zA-Z]+) ([a-z]*file|format|str) .*/\1/p' | takes_values nasm m.asm m.asm
}

@test "every option that yasm lists with a value takes one" {
	need yasm
	yasm -h | sed -nE 's/^ +(-[a-zA-Z]) <.*/\1/p' | takes_values yasm m.asm m.asm
}

@test "generating a module's code is a compile" {
	need clang++
	echo 'export module geo; export int area() { return 4; }' >geo.cppm
	trace sh -c 'clang++ -std=c++20 --precompile geo.cppm && clang++ -std=c++20 -c geo.pcm'
	lists '.role == "compile"' 'clang compile geo.cppm' 'clang compile geo.pcm'
}

@test "a question to a compiler or a linker makes no a.out" {
	printf '%s\n' 'V := $(shell cc --version | head -1; ld --push-state --pop-state; sleep 0.1)' 'all:; sleep 0' >Makefile
	trace make -s
	report_holds '.links == []'
	phasetrace report --critical-path | lacks 'a\.out'
}

@test "chmod's mode is no file" {
	touch f g
	printf '%s\n' 'all:; chmod +x f; sleep 0.1' >Makefile
	trace make -s
	phasetrace report --json | holds '[.critical_path[].unit] | index("+x") == null and length > 0'
}

@test "two versions of a crate are two units" {
	need cargo
	mkdir -p v1/src v2/src app/src
	for version in 1 2; do
		printf '[package]\nname = "twin"\nversion = "%s.0.0"\n' "$version" >"v$version/Cargo.toml"
		touch "v$version/src/lib.rs"
	done
	printf '%s\n' '[package]' 'name = "app"' 'version = "0.1.0"' '[dependencies]' \
		'a = { package = "twin", path = "../v1" }' 'b = { package = "twin", path = "../v2" }' >app/Cargo.toml
	touch app/src/lib.rs
	cd app
	trace cargo check --offline -q
	lists '.role == "compile"' 'rustc compile twin (v1)' 'rustc compile twin (v2)' 'rustc compile app'
}

@test "the longest job is on the first screen, though its processes are short" {
	for i in {1..30}; do echo "int f$i;" >"s$i.c"; done
	printf '%s\n' 'all: s1.o s2.o' 's1.o s2.o: deps.mk' 'deps.mk:; cc -MM s*.c >$@' >Makefile
	trace make -s
	phasetrace report | grep -A1 '^SLOWEST' | grep -q '^deps\.mk .* job '
	phasetrace report --by unit | grep -q '^deps\.mk '
}

@test "an idle pipe reader is not among the slowest" {
	trace sh -c 'sleep 0.5 | cat | tee log'
	phasetrace report | sed -n '/^SLOWEST/,/^$/p' >slowest
	grep -q '^sleep 0.5' slowest
	lacks -E '^(cat|tee)' <slowest

	printf '%s\n' 'all: a b' 'a b:; sleep 0.3' >Makefile
	trace sh -c 'make -s | tee log'
	phasetrace report | sed -n '/^SLOWEST/,/^$/p' | lacks ' tee '
}

@test "on a pipe the first screen keeps 80 columns, and its names stay apart" {
	local pad=a_directory_with_a_rather_long_name part sources=()
	for part in one two; do
		sources+=("$pad/$part/$pad/$pad/unit.c")
		mkdir -p "$pad/$part/$pad/$pad"
		echo "int $part;" >"${sources[-1]}"
	done
	trace gcc -S "${sources[@]}"
	phasetrace report >screen
	(($(wc -L <screen) <= 80))
	grep -q '^\.\.\.one/.*unit\.c  *cc1 ' screen
	grep -q '^\.\.\.two/.*unit\.c  *cc1 ' screen
}

@test "a shortened command keeps its file" {
	cp /bin/true gen
	trace sh -c "./gen 0.1 $(printf '0 %.0s' {1..200}) last.txt || :"
	phasetrace report --tree | grep -q ' gen 0.1 0 0.*\.\.\.last\.txt'
	phasetrace report | head -1 | grep -q '^sh -c .*\.\.\.last\.txt '
}

@test "a child that nobody reaps ends when it said so" {
	trace bash -c '/bin/true & exec sleep 2'
	export_holds '.processes[] | select(.tool == "true") | .wall_ns < 1.5e9'
}
