# --marker: whatever a program does through a hook, and what is measured.
# shellcheck disable=SC2016 # they are jq's

load ../lib/common
load ../lib/markers

setup_file() {
	[[ $(uname -m) == x86_64 ]] || skip "entries are patched on x86-64 only"
	build_flows
}

@test "arguments, results, errno and spared registers pass through" {
	local compiler granularity
	for compiler in "gcc -O2" "gcc -O0 -no-pie" "clang -O2"; do
		command -v "${compiler%% *}" >/dev/null || continue
		$compiler -o arguments "$PROGRAMS/arguments.c"
		for granularity in 0 500; do
			PHASETRACE_GRANULARITY=$granularity same_with 'take_*' ./arguments
			report_holds '.markers[0].reason == null and (.phases |
				length >= 10 and all(.count >= 3 and .total_ns > 0))'
		done
	done
}

@test "a phase has its nesting, CPU, idle time and RSS, and takes its label" {
	same_with outer=Outside,inner "$FLOWS" measure
	export_holds '(.phases | INDEX(.name)) as { Outside: $outer, $inner } |
		$inner.start_ns >= $outer.start_ns and
		$outer.self_ns == $outer.wall_ns - $inner.wall_ns and ($inner |
			.cpu_ns > 4e7 and .cpu_ns < .wall_ns - 4.9e7 and
			.user_ns <= .cpu_ns and .idle_ns == .wall_ns - .cpu_ns and
			(.rss_end_bytes - .rss_start_bytes | . > 32e6 and . < 38e6))'
}

@test "short calls are counted exactly, in a small trace" {
	same_with outer,inner "$FLOWS" repeat
	calls_are 200000 200000
	report_holds '(.phases | INDEX(.name)) as { $outer, $inner } |
		$outer.count == 200000 and $inner.count == 200000 and
		$outer.self_ns == $outer.total_ns - $inner.total_ns'
	(($(wc -c <phasetrace.data) < 100000))
}

@test "markers that share a function count it each, and time it once a name" {
	same_with 'inner,inne?,[io]*er=either' "$FLOWS" tiny-stack
	calls_are 200 200 201
	phase_holds inner '.count == 200'
}

@test "longjmp ends the phases that it skips" {
	PHASETRACE_GRANULARITY=0 same_with outer,inner "$FLOWS" longjmp
	calls_are 3000 3000
	ended_early
}

@test "deep recursion is counted exactly, and its time once" {
	same_with outer,inner "$FLOWS" recurse
	calls_are 1 50000
	report_holds '(.phases | INDEX(.name)) as { $outer, $inner } |
		$inner.count == 50000 and $inner.total_ns > 2e7 and
		$inner.total_ns <= $outer.total_ns'
}

@test "each thread has its phases and its name" {
	same_with inner "$FLOWS" threads
	calls_are 800004
	phase_holds inner '.count == 800004'
	export_holds '[.phases[] | select(.idle_ns > 1e7) | .thread] | unique | length == 4'
	report_holds 'any(.threads[]; .name | test("worker"))'
}

@test "a thread's exit and its cancellation end its phases" {
	PHASETRACE_GRANULARITY=0 same_with outer,inner "$FLOWS" end-threads
	calls_are 2 2
	ended_early
}

@test "calls from signal handlers are counted exactly" {
	phasetrace run -q --marker outer,inner "$FLOWS" signals >calls
	(($(<calls) > 200000))
	calls_are "$(<calls)" "$(<calls)"
	phase_holds inner ".count == $(<calls)"
}

@test "a handler may jump out of a hook, and later calls are timed as ever" {
	phasetrace run -q --marker outer,inner "$FLOWS" signal-jumps
	ended_early
	phase_holds outer '.total_ns > .self_ns + 2e7'
	report_holds '.notes == []'
}

@test "the smallest stack is not overrun" {
	PHASETRACE_GRANULARITY=0 same_with outer,inner "$FLOWS" tiny-stack
	phase_holds inner '.count == 200 and .total_ns > 2e7'
}

@test "coroutines may leave and enter hooked calls" {
	same_with outer,inner "$FLOWS" coroutines
	calls_are 3 3
	phase_holds outer '.count == 3'
}

@test "a forked child has only its own phases" {
	same_with outer "$FLOWS" fork
	calls_are 3
	phase_holds outer '.count == 3'
	export_holds '(.processes[] | select(.forked).id) as $child |
		[.phases[] | select(.process == $child) | .wall_ns > 2e7] == [true]'
}

@test "phases survive an exec, and one that fails" {
	same_with outer "$FLOWS" exec
	calls_are 200002
	phase_holds outer '.count == 200002'
}

@test "exit ends the phases of every thread, after its handlers" {
	same_with outer "$FLOWS" exit
	grep -x 'status 7' traced
	calls_are 3
	export_holds '[.phases[] | select(.idle_ns > 1.9e7) | .thread] | unique | length == 2'
}

@test "a killed program shows the phase it was in, and an aborted one its counts" {
	run -137 phasetrace run -q --marker inner "$FLOWS" kill
	phase_holds inner '.count == 1 and .total_ns > 1.9e7'
	run -134 phasetrace run -q --marker inner "$FLOWS" abort
	phase_holds inner '.count == 200001'
}

@test "libraries are hooked at each dlopen, before their constructors" {
	cc -O1 -shared -fPIC -o first.so "$PROGRAMS/plugin.c"
	cc -O0 -shared -fPIC -o second.so "$PROGRAMS/plugin.c"
	same_with plugin_secret,plugin_answer "$FLOWS" plugins
	calls_are 6 3
}

@test "each marker has its status, in the order given" {
	same_with 'uncalled,absent*,inner,_setjmp,strcmp' "$FLOWS" tiny-stack
	report_holds '[.markers[] | [.pattern, .status]] == [
		["uncalled", "never-called"], ["absent*", "unmatched"],
		["inner", "fired"], ["_setjmp", "refused"], ["strcmp", "fired"]] and
		(.markers[3].reason | test("twice")) and (.markers[4].reason | test("PLT"))'
}

@test "a stripped program keeps what it imports" {
	strip -o stripped "$FLOWS"
	same_with inner,usleep ./stripped tiny-stack
	report_holds '[.markers[].status] == ["unmatched", "fired"]'
}

@test "awkward first instructions are moved or refused" {
	cc -o entries "$PROGRAMS/entries.S"
	same_with 'entry_*,too_short,loops' ./entries
	grep -x 'status 8' traced
	calls_are 6 0 0
	report_holds '(.markers[1].reason | test("too short")) and
		(.markers[2].reason | test("branches back"))'
}

@test "functions that the library wraps are counted once" {
	same_with fork,waitpid,_exit "$FLOWS" fork
	calls_are 1 1 2
}

@test "calls in a vfork child, and after the last exit handler, are counted" {
	cc -o spawner "$ROOT/tests/programs/spawn_stacks.c" -pthread
	same_with execvp ./spawner
	calls_are 2
	same_with write "$FLOWS"
	calls_are 1
	phase_holds write '.count == 1'
}

@test "a root with nothing to tell leaves nothing, also if it calls a marker last" {
	mkdir tmp
	TMPDIR=$PWD/tmp PHASETRACE_MARKERS=write LD_PRELOAD=$LIBRARY "$FLOWS" >/dev/null
	[[ -z $(find tmp -type f) ]]
}

@test "a program runs with every function hooked" {
	same_with '*' "$FLOWS" end-threads
	phase_holds inner '.count == 2'
	same_with '*' bash -c 'echo a b | tr " " "\n" | sort -r; exit 3'
}

@test "C++ exceptions pass through, and names are demangled" {
	need c++
	c++ -O1 -o throws "$PROGRAMS/throws.cc"
	PHASETRACE_GRANULARITY=0 same_with '_ZN4demo*ter*,*demo*inner*,__cxa_throw' ./throws
	calls_are 4 4 2
	phase_holds 'demo::inner(int)' '.count == 4'
	ended_early
	c++ -O1 -static-libstdc++ -static-libgcc -o throws "$PROGRAMS/throws.cc"
	same_with '*' ./throws
}

@test "Haskell's functions are refused, and its runtime's are not" {
	need ghc
	same_with '*tcRnModule_info,hs_init_ghc' ghc --numeric-version
	report_holds '[.markers[].status] == ["refused", "fired"]'
}

@test "Rust's panics pass through" {
	need rustc
	rustc "$PROGRAMS/panics.rs"
	run -101 phasetrace run -q --marker '*explode*' ./panics
	[[ $output == *true* ]]
	phase_holds panics::explode '.count == 3'
}

@test "the fast path uses no vector register, and calls no string function of libc" {
	for source in "$ROOT"/preload/markers/fastpath/*.c; do
		object=$BUILD/module/preload/markers/fastpath/$(basename "$source" .c).o
		objdump -d --no-show-raw-insn "$object" >code
		grep -qw ret code
		lacks -E '%([xyz]?mm[0-9]|st)|[[:space:]{][qv][0-9]+[,.]' <code
		nm -u "$object" >imports
		lacks -E ' (__)?(mem|str)' <imports
	done
}
