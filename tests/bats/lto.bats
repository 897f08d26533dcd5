# LTO that runs inside the linker is not linking.
# shellcheck disable=SC2016 # jq's variables

load ../lib/common
load ../lib/toolchains

setup() {
	need clang
	cd "$BATS_TEST_TMPDIR" || return
	for i in {1..60}; do
		echo "int f$i(int *a, int n) { int s = $i; while (n--) s += a[n] * a[$i % (n + 1)]; return s; }"
	done >m.c
	clang -O2 -fPIC -flto -c m.c
}

# splits LINKER: under --phases, a faster linker leaves its LTO as long as it was.
splits() {
	clang -O2 -flto -fuse-ld="$1" -shared m.o 2>/dev/null || skip "no LTO with $1"
	mv a.out plain.so
	phasetrace run -q --phases -- clang -O2 -flto -fuse-ld="$1" -shared m.o
	cmp plain.so a.out
	report_holds '.links[0] | .lto_ns > .linker_ns and .lto_ns + .linker_ns <= .wait_ns'

	local link lto
	link=$(phasetrace simulate --json --speedup link=100 | jq .wall_ns)
	lto=$(phasetrace simulate --json --speedup lto=100 | jq .wall_ns)
	((lto < link))
	phasetrace simulate --speedup link=4 | tr -s '\n ' ' ' | lacks 'cannot be told'
}

@test "--phases splits LTO off lld" {
	splits lld
}

@test "--phases splits LTO off GNU ld" {
	splits bfd
}

@test "--phases splits LTO off gold" {
	splits gold
}

@test "without --phases, simulate says that it cannot tell LTO from linking" {
	need ld.lld
	trace clang -O2 -flto -fuse-ld=lld -shared m.o
	report_holds '.links[0].lto_ns == null'
	phasetrace simulate --speedup link=4 | tr -s '\n ' ' ' | grep -q 'cannot be told from linking'
}
