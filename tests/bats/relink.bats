#!/usr/bin/env bats
# phasetrace relink.

load ../lib/common
load ../lib/runs

setup() {
	sanitized_launcher
	mkdir "$BATS_TEST_TMPDIR"/{tree,tmp}
	export TMPDIR=$BATS_TEST_TMPDIR/tmp
	cd "$BATS_TEST_TMPDIR/tree" || return
	need ld.gold
	write_hello
	cc -c hello.c
}

snapshot() {
	find . -printf '%p %s %T@\n' | sort
}

# relink_holds FILTER [OPTION...]: and the build tree stays as it is.
relink_holds() {
	local before
	before=$(snapshot)
	"$SANITIZED" relink --json --repeat 1 "${@:2}" ../trace 2>../shown | holds "$1"
	diff <(echo "$before") <(snapshot)
	[[ -z $(find "$TMPDIR" -name 'phasetrace-relink-*') ]]
}

record() {
	phasetrace run -q -o ../trace -- "$@"
}

@test "the recorded linker comes first, and a linker that fails stops no other" {
	record cc -fuse-ld=gold -o hello hello.o
	relink_holds "(.sides | map([.name, .runs]) == [[\"gold\", 1], [\"missing\", 0], [\"bfd\", 1]])
		and (.sides[0] | .output_bytes == $(stat -c %s hello) and .linker_wait_ns > 0 and .peak_bytes > 0)
		and (.sides[1] | .wall_ns == null and (.error | contains(\"missing\")))
		and .sides[2].output_bytes != .sides[0].output_bytes" --with missing,bfd,gold
	grep -F "cd $PWD && " ../shown | grep -F hello.o
}

@test "side outputs leave the tree alone, however they are spelt" {
	echo '-Map=inner.map' >inner.rsp
	for options in '-Wl,-Map,a.map,--dependency-file=a.d' '-Wl,--Map -Wl,b.map -save-temps' \
		'-Xlinker -Map -Xlinker c.map' '--for-linker=-Map=d.map' -Wl,@inner.rsp \
		-Wl,-o,other -Wl,--output=other; do
		# shellcheck disable=SC2086 # several words
		record cc hello.o -ohello $options
		relink_holds '.sides | map(.runs) == [1, 1]' --with gold
	done
}

@test "clang's link is read from a response file that has been deleted" {
	need clang++ ld.lld
	echo 'int main() { delete new int; }' >'a b.cc'
	clang++ -c 'a b.cc'
	echo '"a b.o" -o app -fuse-ld=lld -Wl,-Map=app.map,--why-extract=why' >link.rsp
	record sh -c 'clang++ @link.rsp && rm link.rsp'
	relink_holds '.sides | map([.name, .runs]) == [["lld", 1], ["bfd", 0]]' --with bfd
}

@test "a very long command goes in a response file" {
	yes -- "-Wl,--undefined=a_symbol_that_nothing_defines_or_uses" | head -n 2000 >link.rsp
	record cc -o hello hello.o @link.rsp
	relink_holds '.sides | map(.runs) == [1, 1]' --with gold
}

@test "--link chooses a link, which may be a linker run directly" {
	record sh -c 'cc -o hello hello.o && ld -r -o part.o hello.o -Map part.map'
	relink_holds "(.sides | map(.runs) == [1, 1]) and .sides[0].output_bytes == $(stat -c %s part.o)" \
		--link part.o --with gold
	run -2 phasetrace relink --link other ../trace
}

@test "a faster linker is named, with its flag" {
	mkdir ../slow
	printf '#!/bin/sh\nsleep 0.7\nexec %s "$@"\n' "$(command -v ld.bfd)" >../slow/ld.bfd
	chmod +x ../slow/ld.bfd
	record cc -B../slow -fuse-ld=bfd -o hello hello.o
	run -0 phasetrace relink -q --repeat 4 --with gold ../trace
	[[ $output == *'gold takes '*'less time than bfd'*'with -fuse-ld=gold'* ]]
}

@test "when the inputs are gone, it prints a compare command that works" {
	record cc -o hello hello.c
	run -2 "$SANITIZED" relink --with gold ../trace
	[[ $output == *'inputs of hello are gone'* ]]
	sh -c "${lines[-1]} -q --json --repeat 1" |
		holds '.sides | length == 2 and all(.linker_wait_ns > 0) and (.[1].name | endswith("-fuse-ld=gold"))'

	record make -sB hello.o hello
	rm hello.o
	run -2 "$SANITIZED" relink ../trace
	[[ $output == *'hello.o no longer exists'*'LDFLAGS=-fuse-ld=gold make'* ]]
}

@test "rustc's temporary objects are gone" {
	need rustc
	echo 'fn main() {}' >main.rs
	record rustc main.rs
	run -2 phasetrace relink --with gold ../trace
	[[ $output == *'are gone'*'phasetrace compare'*'main.rs -Clink-arg=-fuse-ld=gold'* ]]
}

@test "it refuses a trace that others could have written, or that has no link" {
	record cc -o hello hello.o
	run -2 phasetrace relink - <../trace
	chmod o+w ../trace
	run -2 phasetrace relink ../trace
	[[ $output == *'writable by you alone' ]]
	record true
	run -2 phasetrace relink ../trace
	[[ $output == *'has no link' ]]

	gzip -dc "$ROOT/tests/golden/traces/before.data.gz" >../elsewhere
	chmod 600 ../elsewhere
	phasetrace export --format json ../elsewhere | holds ".processes[0].host != \"$(uname -n)\"" ||
		skip 'the golden traces are from this host'
	run -2 phasetrace relink ../elsewhere
	[[ $output == *'from this host'* ]]
}

@test "it refuses another user's trace" {
	((EUID == 0)) || skip 'needs root'
	record cc -o hello hello.o
	chown 65534 ../trace
	run -2 phasetrace relink ../trace
	[[ $output == *'another user'* ]]
}
