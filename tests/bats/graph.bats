#!/usr/bin/env bats
# The dependency graph that build tools declare, and the fallback for the others.
# The tests look at edges, so a loaded machine does not matter.
# shellcheck disable=SC2016 # the build tools and jq expand them

load ../lib/common
load ../lib/graphs

# waits TARGET JOBS: the target waits for exactly these jobs, a sorted JSON list.
waits() {
	traced_closure phasetrace.data | holds ".[\"$1\"] == $2"
}

is_exact() {
	"$SANITIZED" report --json | holds ".critical_path_exact == $1"
}

path_is() {
	"$SANITIZED" report --json | holds "[.critical_path[].unit] == $1"
}

# without_make COMMAND...: runs the commands in turn, under a tool that declares nothing.
without_make() {
	printf '%s\n' "$@" | phasetrace run -q -- xargs -P1 -d '\n' -n1 sh -c
}

matches_random_graphs() {
	local jobs
	for jobs in 1 2; do
		random_graph "$jobs" 16 6
		phasetrace run -q "$1" "-j$jobs" >/dev/null
		[[ $(traced_closure phasetrace.data) == "$(declared_closure)" ]]
		is_exact true
	done
}

@test "make: random graphs with phony and order-only prerequisites" {
	matches_random_graphs make
}

@test "ninja: the same, where many edges have one command" {
	need ninja
	matches_random_graphs ninja
}

@test "make: the library alone records the graph" {
	random_graph 3 12 3
	PHASETRACE_OUTPUT=$PWD/phasetrace.data PHASETRACE_SUMMARY=0 LD_PRELOAD=$BUILD/libphasetrace.so make -j2
	[[ $(traced_closure phasetrace.data) == "$(declared_closure)" ]]
}

@test "make: the lines of a recipe are one step" {
	printf 'docs:\n\tsleep 0.05\n\tsleep 0.05\n\tsleep 0.05\n' >Makefile
	phasetrace run -q make -s
	phasetrace export --format json | holds '[.steps[].target] == ["docs"]'
	phasetrace simulate --json -j8 --cores 8 | holds '.wall_ns > 0.14e9'
}

@test "make: every recipe waits for a shell call in the makefile, and one for a call in it" {
	cat >Makefile <<'END'
V := $(shell sleep 0.2)
all: a b c
a c: ; @sleep 0.01
b: ; @sleep $(shell sleep 0.2; echo 0.01)
END
	phasetrace run -q make
	phasetrace export --format json | holds '.steps | .[0].target == null and (map(select(.target == "a" or .target == "c").needs) == [[0], [0]])'
	phasetrace simulate --json -j8 --cores 8 | holds '.wall_ns > 0.4e9'
}

@test "make: a restart keeps the job slots, and counts make's memory once" {
	printf '%s\n' '-include version.mk' 'all: a b c d' 'a b c d: ; @sleep 0.1' 'version.mk: ; @touch $@' >Makefile
	phasetrace run -q make -j1
	waits d '["version.mk"]'
	phasetrace simulate -j8 --cores 8 | tr '\n' ' ' | grep -q 'no use for more than -j4'
	phasetrace simulate --json | holds ".peak_bytes <= 1.2 * $(phasetrace report --json | jq .memory.peak_bytes)"
}

@test "make: recursion, grouped and double-colon targets, and targets that are up to date" {
	mkdir sub
	printf '%s\n' 'all: x y' 'x y: ; @true' >sub/Makefile
	touch fresh
	cat >Makefile <<'END'
all: after_sub after_group after_colons after_fresh
first one two: ; @true
subdir: first ; @$(MAKE) -s -C sub
after_sub: subdir ; @true
%.x %.z: ; @touch $*.x $*.z
after_group: | p.z p.x ; @true
colons:: one ; @true
colons:: two ; @true
after_colons: colons ; @true
fresh: | one ; @false
after_fresh: fresh ; @true
END
	phasetrace run -q make -j2
	is_exact true
	waits y '["first"]'
	waits after_sub '["first", "subdir", "x", "y"]'
	waits after_group '["p.z"]'
	waits after_fresh '["one"]'
	phasetrace export --format json | holds '.steps as $all | $all[] | select(.target == "after_colons") | [$all[.needs[]].target] == ["colons", "colons"]'
}

@test "make: .NOTPARALLEL and .WAIT order their jobs" {
	printf '%s\n' '.NOTPARALLEL:' 'all: a b' 'a b: ; @true' >Makefile
	phasetrace run -q make -j2
	waits b '["a"]'

	make --version | grep -q 'Make 4\.4' || return 0
	printf '%s\n' 'all: a b .WAIT c' 'c: d' 'a b c d: ; @true' >Makefile
	phasetrace run -q make
	waits b '[]'
	waits d '["a", "b"]'
}

@test "ninja: -C, -f, included files, quoting, dyndep and pools, after the tree is gone" {
	need ninja
	mkdir tree
	cat >tree/rules <<'END'
# A comment that ends in $
pool alone
  depth = 1
rule touch
  command = sleep $nap; $
      touch $out
rule scan
  command = printf 'ninja_dyndep_version = 1\nbuild user: dyndep | it'"'"'s$$ a.mod\n' >$out
END
	printf '%s\r\n' 'nap = 0.1' 'build p: touch' '  pool = alone' 'build q: touch' '  pool = alone' >tree/pooled
	cat >tree/other.ninja <<'END'
include rules
subninja pooled
nap = 0
build ./x/../it's$ a.o | it's$ a.mod: touch
build dd: scan
build user: touch || dd
  dyndep = dd
END
	phasetrace run -q ninja -C tree -f other.ninja -j2 >/dev/null
	rm -r tree
	is_exact true
	waits user "[\"dd\", \"it's a.o\"]"
	phasetrace simulate --json -j8 --cores 8 | holds '.wall_ns > 0.19e9'
}

@test "ninja: it waits for a discovered input only once it knows of it" {
	need ninja
	cat >build.ninja <<'END'
rule generate
  command = touch $out
rule compile
  command = echo '$out: made.h' >$out.d; sleep 0.02; touch $out
  depfile = $out.d
  deps = gcc
build made.h: generate
build a.o: compile
END
	phasetrace run -q ninja -j1 made.h a.o >/dev/null
	waits a.o '[]'
	rm made.h
	phasetrace run -q ninja -j1 made.h a.o >/dev/null
	waits a.o '["made.h"]'
}

@test "ninja: every job waits for a new manifest" {
	need ninja
	printf '%s\n' 'rule copy' '  command = cp $in $out' '  generator = 1' 'build build.ninja: copy template' >build.ninja
	touch -d '1 minute ago' build.ninja
	{ cat build.ninja && echo 'build new: copy template'; } >template
	phasetrace run -q ninja new >/dev/null
	is_exact true
	waits new '["build.ninja"]'
}

@test "ninja: a manifest that changed afterwards is not trusted" {
	need ninja
	random_graph 1 4 3
	phasetrace run -q sh -c 'ninja; sleep 0.1; touch build.ninja' >/dev/null
	is_exact false
}

@test "go: a package waits for those that it imports" {
	need go
	mkdir low high
	echo 'module m' >go.mod
	for package in low high; do
		{
			echo "package $package"
			[[ $package == low ]] || echo 'import "m/low"; var _ = low.F1'
			# Enough work for the sampler to see the compiler.
			printf "func F%d(x int) int { return x * $RANDOM }\n" {1..1500}
		} >$package/a.go
	done
	phasetrace run -q go build ./...
	traced_closure phasetrace.data | holds '.["m/high"] | index("m/low")'
}

@test "without a declared graph, the path is a lower bound and says so" {
	without_make 'sleep 0.02' 'sleep 0.03'
	is_exact false
	run -0 "$SANITIZED" report
	[[ $output == *'Critical path at least'*'2 steps have unknown dependencies'* ]]
}

@test "an inferred graph stays the same after the tree is gone" {
	echo '#include "used.h"' >a.c
	echo 'sleep "$1"; echo "int x;" >"$3"' >gen.sh
	without_make 'sh gen.sh 0.01 -o unused.h' 'sh gen.sh 0.01 -o used.h' 'cc -MD -c a.c'
	rm a.d
	phasetrace export --format json | holds '.steps[2].needs == [1]'
}

@test "a run with a summary keeps the tree too, wherever it writes the trace" {
	echo '#include "used.h"' >a.c
	echo 'sleep "$1"; echo "int x;" >"$3"' >gen.sh
	printf '%s\n' 'sh gen.sh 0.01 -o unused.h' 'sh gen.sh 0.01 -o used.h' 'cc -MD -c a.c' >commands
	for output in phasetrace.data -; do
		phasetrace run -o "$output" -- xargs -a commands -d '\n' -n1 sh -c | cat >piped
		rm a.d
		[[ $output != - ]] || mv piped phasetrace.data
		phasetrace export --format json | holds '.steps[2].needs == [1]'
	done
}

@test "an inferred graph has precompiled headers that no command names" {
	echo 'int x;' >all.h
	echo '#include "all.h"' >main.c
	without_make 'gcc -x c-header all.h -o all.h.gch' 'gcc -MD -c main.c'
	path_is '["all.h", "main.c"]'
}

@test "an inferred graph has C++ modules that no command names" {
	need clang++
	echo 'export module geo; export int area();' >geo.cppm
	echo 'import geo;' >use.cpp
	without_make 'clang++ -std=c++20 --precompile geo.cppm -o geo.pcm' 'clang++ -std=c++20 -MD -fprebuilt-module-path=. -c use.cpp'
	path_is '["geo.cppm", "use.cpp"]'
}

@test "--by dir adds up the steps by the directory of their source or target" {
	mkdir src doc
	touch src/{a,b}.c
	printf '%s\n' 'all: a.o b.o doc/x' '%.o: src/%.c ; @cc -c $<' 'doc/x: ; @sleep 0.01' >Makefile
	phasetrace run -q make
	"$SANITIZED" report --json --by dir | holds '[.dirs[] | [.dir, .steps]] | sort == [["doc", 1], ["src", 2]]'
	run -0 "$SANITIZED" report --by dir
	[[ ${lines[0]} == DIRECTORY* && $output == *src* ]]
}

@test "the reader of make's output is not on the critical path" {
	printf '%s\n' 'all: a b' 'a b: ; sleep 0.5' >Makefile
	phasetrace run -q -- sh -c 'make -s | tee log'
	report_holds '.critical_path | length == 1 and (.[0].unit | test("^[ab]$"))'
}

@test "a subshell of a recursive recipe is named after what it runs" {
	printf '%s\n' 'all: ; goal=`echo all-am | sed s/all-//`; $(MAKE) $$goal; : a script of many words' 'am: ; true' >Makefile
	phasetrace run -q -- make -s
	report_holds '[.critical_path[].unit] | any(startswith("sed ")) and all(contains("many words") | not)'
}

@test "cargo: a build script waits for that of a dependency with a links key" {
	need cargo
	mkdir -p src sys/src
	printf '[package]\nname = "top"\nversion = "0.1.0"\n[dependencies]\nsys = { path = "sys" }\n' >Cargo.toml
	printf '[package]\nname = "sys"\nversion = "0.1.0"\nlinks = "z"\n' >sys/Cargo.toml
	touch src/lib.rs sys/src/lib.rs
	echo 'fn main() {}' | tee build.rs >sys/build.rs
	phasetrace run -q -- cargo check -q --offline -j1
	export_holds '[.processes[] | select(.tool | startswith("build-script")) | .id] as [$sys, $top] |
		.steps as $steps | def below: ., ($steps[.needs[]] | below);
		any($steps[] | select(.process == $top) | below; .process == $sys)'
}
