#!/usr/bin/env bats
# What the preloaded library records, and what it is made of.
# shellcheck disable=SC2016 # sh and jq expand them

load ../lib/common
load ../lib/launch

STARTS=(fork _Fork vfork execve execvp execvpe execl execlp execle fexecve
	execveat posix_spawn posix_spawnp system popen)

setup_file() {
	build_program starter
	build_program leave
	build_program act
}

# traced COMMAND...: under the library alone, into a new phasetrace.data.
traced() {
	rm -f phasetrace.data
	env LD_PRELOAD="$LIBRARY" PHASETRACE_OUTPUT=phasetrace.data "$@"
}

# symbols FILE NM_OPTION
symbols() {
	nm -D "$2" "$1" | awk '$(NF - 1) != "A" { sub(/@.*/, "", $NF); print $NF }' |
		LC_ALL=C sort -u
}

@test "the library exports and imports only the listed symbols" {
	for file in "$BUILD"/libphasetrace{,32}.so; do
		[[ -e $file ]] || continue
		diff "$ROOT/tests/fixtures/symbols/exported" <(symbols "$file" --defined-only | grep -v '_time64$')
		symbols "$file" --undefined-only | lacks -vxFf "$ROOT/tests/fixtures/symbols/imported"
		readelf -d "$file" | grep NEEDED | lacks -vE 'libc\.so|ld-linux'
	done
}

@test "every way to start a child records its parent, file, arguments and status" {
	for way in "${STARTS[@]}"; do
		run -2 traced starter "$way" waitpid 5 /bin/ls --absent
		phasetrace export --format json | holds '.processes | .[0] as $root | .[-1] as $ls
			| length == $count and $root.parent == null and .[1].parent == $root.id
			and .[1].parent_rss_bytes > 5e6 and .[1].parent_rss_end_bytes > 5e6
			and $ls.exe == $exe and $ls.argv == ["/bin/ls", "--absent"] and $ls.cwd == $cwd
			and $ls.exit_code == 2 and $ls.cpu_ns > 0 and all(.opaque or .forked | not)
			and $ls.start_ns + $ls.wall_ns <= $root.wall_ns' \
			--arg exe "$(realpath /bin/ls)" --arg cwd "$(pwd -P)" \
			--argjson count "$([[ $way == system || $way == popen ]] && echo 3 || echo 2)"
	done
}

@test "every way to wait gives the status of a child that cannot tell it" {
	echo 'int main(void) { return 5; }' | cc -static -x c -o static - || skip 'no static libc'
	for way in wait waitpid wait3 wait4 waitid; do
		run -5 traced starter fork "$way" 0 ./static x
		export_holds '.processes[1] | .opaque and .exit_code == 5 and .cpu_ns != null'
	done
}

@test "every way to exit records the status" {
	for way in return exit _exit _Exit quick_exit exit_group; do
		run -9 traced leave "$way" 265
		export_holds '.processes | length == 1 and .[0].exit_code == 9 and .[0].max_rss_bytes > 0'
	done
	traced leave pthread_exit 0
	export_holds '.processes[0].exit_code == 0'
}

@test "a failed exec is no process, and an exec in place is a chain" {
	echo 'not a program' >text
	run -127 traced starter fork waitpid 0 ./text x
	report_holds '[.tools[] | [.tool, .count]] == [["starter", 1]]'

	run -1 traced env env false
	export_holds '.processes | map([.tool, .parent, .exit_code]) ==
		[["env", null, null], ["env", .[0].id, null], ["false", .[1].id, 1]]
		and (map(.pid) | unique | length) == 1'
	report_holds '.coverage.unfinished == 0'
}

@test "peak RSS is the process's own, not inherited" {
	for way in fork vfork posix_spawn; do
		peak=$(traced starter "$way" waitpid 400 /bin/true x)
		phasetrace export --format json | holds '.processes
			| (.[0].max_rss_bytes / $peak - 1 | fabs) < 0.02 and .[1].max_rss_bytes < 8e6
			and (.[1].parent_rss_bytes / $peak - 1 | fabs) < 0.02' --argjson peak "$peak"
	done
}

@test "CPU time is the image's own, and adds up to the kernel's total" {
	TIMEFORMAT='%3U + %3S'
	kernel=$({ time traced bash -c 'for ((i = 0; i < 30000; i++)); do :; done
		act spin 200 fork 2 spin 100; exec act spin 300'; } 2>&1)
	phasetrace export --format json | holds '.processes
		| (map(select(.tool == "act").cpu_ns) | sort) as $spins
		| ([$spins, [100e6, 100e6, 200e6, 300e6]] | transpose | all(.[0] < .[1] * 1.2))
		and $spins[0] > 99e6 and $spins[2] > 199e6
		and ((map(.cpu_ns) | add) / 1e9 / ('"$kernel"') - 1 | fabs) < 0.04'
}

@test "arguments of any size and bytes are recorded, and no variable's value" {
	long=$(printf '%0100000d' 7)
	SECRET=hunter2 traced /bin/true '' $'a\nb' "$long" "$long"
	export_holds '.processes[0].argv | .[:3] == ["/bin/true", "", "a\nb"]
		and (.[3:] | map(length)) == [100000, 100000]'
	run -1 grep -q hunter2 phasetrace.data
	[[ $(stat -c %a phasetrace.data) == 600 ]]
}

@test "a link planted in a shared directory is not followed" {
	mkdir -m 1777 shared
	echo precious >victim
	ln -s ../victim shared/trace
	LD_PRELOAD=$LIBRARY PHASETRACE_OUTPUT=shared/trace sh -c '/bin/true; :'
	[[ $(<victim) == precious ]]
}

@test "relative paths of the library and the trace outlast a cd" {
	copy_build here
	run -0 env LD_PRELOAD=here/libphasetrace.so PHASETRACE_OUTPUT=trace \
		bash -c 'cd /; /bin/true; /bin/true; :'
	[[ -z $output && $(runs_of true trace) == 2 ]]
}

@test "without a 32-bit library, a 32-bit child runs quietly and is opaque" {
	build_program leave narrow -m32 || skip 'no 32-bit toolchain'
	copy_build here
	rm -f here/libphasetrace32.so
	LIBRARY=$PWD/here/libphasetrace.so run -0 traced sh -c 'narrow exit 0; narrow exit 0'
	[[ -z $output ]]
	export_holds '[.processes[] | select(.tool == "narrow").opaque] == [true, true]'
}

@test "a program that was replaced since its last run is looked at again" {
	echo 'int main(void) {}' | cc -static -x c -o static - || skip 'no static libc'
	cp /bin/true program
	truncate -r static program
	traced sh -c './program; ./program; cat static >program; ./program; :'
	export_holds '[.processes[] | select(.tool == "program").opaque] == [false, false, true]'
}

@test "the library adds a pinned number of system calls to a process" {
	need strace
	strace -o /dev/null true || skip 'cannot use ptrace'
	echo >empty.c
	cc -shared -nostdlib -o empty.so empty.c

	# calls PRELOAD CHILDREN: without those that only a slower process makes.
	calls() {
		strace -fqqy -e signal=none -o log -E LD_PRELOAD="$1" -E PHASETRACE_OUTPUT="$PWD/trace" \
			dash -c "$(printf '/bin/true;%.0s' $(seq "$2")) :"
		grep -cvE 'resumed>|mmap|mprotect|clock_gettime|schedstat|cgroup' log
	}
	ours=$(($(calls "$LIBRARY" 11) - $(calls "$LIBRARY" 1)))
	floor=$(($(calls "$PWD/empty.so" 11) - $(calls "$PWD/empty.so" 1)))
	echo "added to each of 10 children and their parent: $((ours - floor))"
	((ours - floor >= 10 * 34 && ours - floor <= 10 * 37))
}

@test "the library cross-builds for aarch64, and traces under qemu" {
	need clang ld.lld qemu-aarch64
	sysroot=/usr/aarch64-linux-gnu
	[[ -e $sysroot/lib/libc.so.6 ]] || skip 'no aarch64 libc'
	cross=(clang --target=aarch64-linux-gnu)
	make -s -C "$ROOT" BUILD="$PWD/arm" CC="${cross[*]}" CFLAGS=-O1 LDFLAGS=-fuse-ld=lld \
		WERROR=-Werror "$PWD/arm/libphasetrace.so"
	"${cross[@]}" -fuse-ld=lld -o starter "$ROOT/tests/programs/starter.c"

	for way in vfork fork posix_spawn; do
		rm -f phasetrace.data
		run -1 qemu-aarch64 -L "$sysroot" -E LD_PRELOAD="$PWD/arm/libphasetrace.so" \
			-E PHASETRACE_OUTPUT="$PWD/phasetrace.data" ./starter "$way" waitpid 1 /bin/false x
		[[ $output =~ ^[0-9]+$ ]]
		export_holds '.processes | map([.argv[0], .parent, .exit_code]) ==
			[["./starter", null, 1], ["/bin/false", .[0].id, 1]]'
	done
}

@test "a daemon of an earlier run is no part of the next" {
	mkfifo go finished
	phasetrace run -q sh -c '(read -r _ <go; sh -c "/bin/true; :"; exec sh -c "/bin/true; echo >finished") \
		>/dev/null 2>&1 3>&- &'
	phasetrace run -q sh -c 'echo >go; read -r _ <finished; /bin/false; :'
	export_holds '[.processes[].argv[0]] == ["sh", "/bin/false"]'
	says 'Left out*earlier run' "$(phasetrace report)"
}

@test "a program that bypasses libc is not silently charged for its children" {
	build_program bypass
	traced sh -c 'bypass; :'
	says 'bypass did not record its end' "$(phasetrace report)"

	phasetrace run -q bypass
	export_holds '.processes[0].cpu_ns < 200e6'
	report_holds '.cpu_ns > 400e6 and .coverage.cpu_seen < 0.9'
}
