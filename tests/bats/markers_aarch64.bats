# Markers and presets on AArch64: cross-built, and run under qemu.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/markers

# Debian's own arm64 compiler and linker, as scripts/test unpacks them.
ARM64_ROOT=${XDG_CACHE_HOME:-$HOME/.cache}/phasetrace/arm64

setup_file() {
	need clang ld.lld qemu-aarch64
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu ARM=$BATS_FILE_TMPDIR
	# Otherwise qemu's own mappings can fill the space within a branch's reach.
	export QEMU_RESERVED_VA=16G
	[[ -e $QEMU_LD_PREFIX/lib/libc.so.6 ]] || skip 'no aarch64 libc'
	make -s -C "$ROOT" BUILD="$ARM" CC="clang --target=aarch64-linux-gnu" \
		CFLAGS=-O0 LDFLAGS=-fuse-ld=lld WERROR=-Werror "$ARM"/libphasetrace{,-markers}.so
	cross -pthread -o "$ARM/flows" "$PROGRAMS/flows.c"
}

cross() {
	clang --target=aarch64-linux-gnu -fuse-ld=lld -O1 -D_GNU_SOURCE "$@"
}

# same_under SETTING PROGRAM...: the setting changes neither the program's
# output, which is left in `traced`, nor its status.
same_under() {
	rm -f phasetrace.data
	qemu-aarch64 "${@:2}" >plain 2>&1 || echo "status $?" >>plain
	env PHASETRACE_OUTPUT="$PWD/phasetrace.data" "$1" qemu-aarch64 \
		-E LD_PRELOAD="$ARM/libphasetrace.so" "${@:2}" >traced 2>&1 || echo "status $?" >>traced
	diff plain traced
}

@test "arguments, results and errno pass through" {
	cross -o arguments "$PROGRAMS/arguments.c"
	PHASETRACE_GRANULARITY=0 same_under PHASETRACE_MARKERS='take_*' ./arguments
	report_holds '.markers[0].reason == null and (.phases |
		length >= 9 and all(.count >= 3 and .total_ns > 0))'
}

@test "awkward first instructions are moved or refused, and all registers survive" {
	cross -o entries "$PROGRAMS/entries_aarch64.S"
	for cpu in neoverse-n1 max; do # without SVE, and with it
		QEMU_CPU=$cpu PHASETRACE_GRANULARITY=0 same_under PHASETRACE_MARKERS='entry_*,literal,loops' ./entries
		grep -x 'status 19' traced
		calls_are 6 0 0
		report_holds '(.markers[1].reason | test("cannot be moved")) and
			(.markers[2].reason | test("branches back"))'
	done
}

@test "longjmp, a thread's exit and its cancellation end the phases that they skip" {
	export PHASETRACE_GRANULARITY=0
	same_under PHASETRACE_MARKERS=outer,inner "$ARM/flows" longjmp
	calls_are 3000 3000
	ended_early
	same_under PHASETRACE_MARKERS=outer,inner "$ARM/flows" end-threads
	calls_are 2 2
	ended_early
}

@test "libraries are hooked at each dlopen, and an IFUNC through the PLT" {
	cross -shared -fPIC -o first.so "$PROGRAMS/plugin.c"
	cross -O0 -shared -fPIC -o second.so "$PROGRAMS/plugin.c"
	same_under PHASETRACE_MARKERS=plugin_secret,plugin_answer "$ARM/flows" plugins
	calls_are 6 3
	cross -fno-builtin -xc -o length - <<<'unsigned long strlen(const char *); int main(void) { return strlen("ab"); }'
	same_under PHASETRACE_MARKERS=strlen ./length
	report_holds '.markers[0] | .status == "fired" and (.reason | test("PLT"))'
}

@test "a program runs with every function hooked" {
	same_under PHASETRACE_MARKERS='*' "$ARM/flows" end-threads
	phase_holds inner '.count == 2'
}

@test "Debian's arm64 gcc and ld have phases, and write the same files" {
	[[ -d $ARM64_ROOT ]] || skip "Debian's arm64 gcc is not installed"
	export QEMU_LD_PREFIX=$ARM64_ROOT
	cp "$ROOT/tests/fixtures/presets/words.c" .
	same_under PHASETRACE_PHASES=1 "$ARM64_ROOT"/usr/lib/gcc/aarch64-linux-gnu/*/cc1 -quiet -O2 \
		-I/usr/aarch64-linux-gnu/include -I"$(cc -print-file-name=include)" words.c -o -
	grep -q '^main:' traced
	report_holds '.notes == [] and (["parsing", "optimisation", "expand"] - [.phases[].name]) == []'

	clang --target=aarch64-linux-gnu -fPIC -c words.c
	ld=("$ARM64_ROOT/usr/bin/aarch64-linux-gnu-ld.bfd" -shared words.o -o words.so)
	same_under PHASETRACE_PHASES=1 "${ld[@]}"
	report_holds '.notes == [] and (["add symbols", "final link"] - [.phases[].name]) == []'
	mv words.so traced.so
	qemu-aarch64 "${ld[@]}"
	cmp words.so traced.so
}
