#!/usr/bin/env bats
# What each format holds. The figures of the samples come from separate readers.
# shellcheck disable=SC2154 # sample_of sets it

load ../lib/common
load ../lib/profiles

@test "time-passes: times and RSS, with no start, self time or false total" {
	local file=$PROFILES/rustc_time_passes/text.txt
	phases_hold '(.phases | length) == 39 and
		all(.phases[]; .start_ns == null and .self_ns == null and .cpu_ns == null) and
		(the("link_binary") | [.wall_ns, .rss_start_bytes, .rss_end_bytes]) ==
			[50e6, 74e6, 75e6]' "$file"
	totals_hold '.wall_ns == 87e6 and .cpu_ns == null and .gc_ns == null' "$file"
	shows 'do not add up' report "$file"
}

@test "time-passes: JSON agrees with jq" {
	local file=$PROFILES/rustc_time_passes/json.txt
	diff <(cut -d ' ' -f 2- "$file" | jq -c '[.pass, (.time * 1e9 | round), .rss_start, .rss_end]') \
		<(quietly export --format json "$file" |
			jq -c '.phases[] | [.name, .wall_ns, .rss_start_bytes, .rss_end_bytes]')
}

@test "time-passes: codegen units rank by time and by RSS growth" {
	local file=$PROFILES/rustc_time_passes/codegen-units.txt
	phases_hold 'all_of("codegen_module")[0].args == ["demo-cgu.0", "502"] and
		(the("link") | [.rss_start_bytes, .rss_end_bytes]) == [null, 150e6]' "$file"
	shows 'by time*cgu.0 2 750 ms*cgu.1*by RSS growth*cgu.1 1 125 ms +64 MB*cgu.0' \
		report --by unit "$file"
}

@test "ld's statistics: each stage has its CPU time, and the total counts it once" {
	local file=$PROFILES/ld_stats/hello.txt
	totals_hold 'the("processing files").cpu_ns == 25522000 and (.phases | length == 7)' "$file"
	cat "$file" "$file" >two
	shows 'ALL 2 56.8 ms*total 56.8 ms' report --by phase two
}

@test "time-passes: a log of several crates has no wall time" {
	cat "$PROFILES"/rustc_time_passes/{text,json}.txt >log
	totals_hold '.wall_ns == null and the("total").count == 2' log
}

@test "time-passes: published lines with arguments" {
	sample_of rustc-codegen-units.txt
	export_holds '.phases[3] | [.name, .args, .wall_ns, .rss_start_bytes] ==
		["codegen_module", ["1wpvv7qlzclv3mr5", "502"], 13e6, 178e6]' "$sample"
}

@test "self-profile: activities, arguments and threads" {
	local file=$PROFILES/rustc_self_profile/program.mm_profdata.gz
	totals_hold '(the("codegen_module") | [.count, .total_ns]) == [4, 1389378] and
		the("run_linker").total_ns == 41674702 and (.threads | length) == 6' "$file"
	phases_hold '(.phases | length) == 2328 and all_of("codegen_module")[0].args ==
		["demo.1ba8404ce28d149d-cgu.0", "23"]' "$file"
}

@test "self-profile: what is no interval is no phase, and self times add up" {
	local file=$PROFILES/rustc_self_profile/library.mm_profdata.gz
	totals_hold '(the("LLVM_module_optimize") | [.count, .total_ns]) == [3, 25431869] and
		([.phases[].count] | add) == 3310 - 650 and
		([.phases[].self_ns] | add) == ([.threads[].run_ns] | add)' "$file"
	shows '3310 events on 5 threads*not phases: 650' report "$file"
}

@test "self-profile: the published files of formats 8 and 9" {
	sample_of measureme-v8.mm_profdata.gz
	shows '10922 events on 2 threads: 6429 Generic*2235 Incremental*2258 Query' report "$sample"
	sample_of measureme-v9.mm_profdata.gz
	shows '8870 events on 9 threads: 5125 Generic*1844 Incr*1877 Query, 24 Art' report "$sample"
	totals_hold 'the("run_linker").total_ns == 44752438' "$sample"
}

@test "self-profile: instructions are not taken for time" {
	printf 'Query\377typeck\377%s\377' \
		'{ "counter": { "name": "instructions:u", "units": [["instructions", 1]] } }' >table
	measured_event "$(string_id 0)" "$(string_id 6)" 1000 $((1000 + (1 << 33))) >events
	self_profile 13 >profile
	totals_hold '.wall_ns == null and the("typeck").total_ns == null' profile
	shows 'instructions*typeck 1 8,589,934,592' report --by phase profile
}

@test "eventlog: collections, phases corrected for them, and threads" {
	local file=$PROFILES/ghc_eventlog/ghc.eventlog.gz
	totals_hold '.gc_ns == 183815112 and (.threads | length) == 51 and
		(the("systool:linker") | [.count, .total_ns, .gc_ns]) == [1, 253717389, 241593] and
		(the("systool:cc") | [.count, .total_ns, .gc_ns]) == [2, 75346795, 0] and
		(.threads | map({ (.name): .run_ns }) | add | .["thread 4"] == 129589599 and
			.["IOManager on cap 0"] == 219129)' "$file"
	phases_hold '(.gc | length) == 178 and
		(all_of("Simplifier") | map(select(.args == ["Util"])) |
			[length, (map(.wall_ns) | add), (map(.gc_ns) | add)]) ==
			[7, 65296164, 43135285]' "$file"
}

@test "eventlog: a collection on two capabilities counts once" {
	# Its run's +RTS -s said: 3 collections, 2 of them parallel.
	phases_hold '(.gc | length) == 3 and
		(all_of("request") | map([.thread, .args]) | sort) ==
			[["worker 0", ["0"]], ["worker 1", ["1"]]] and
		all(.phases[]; .gc_ns > 0 and .gc_ns < .wall_ns)' \
		"$PROFILES/ghc_eventlog/two-capabilities.eventlog"
}

@test "eventlog: events that are new or have grown are read by the header's sizes" {
	{
		eventlog_header 9:3 10:3 19:65535 900:5 901:65535
		big 2 19 && big 8 100 && big 2 10 && printf 'START work'
		big 2 900 && big 8 150 && printf '\377\377new'
		big 2 9 && big 8 200 && printf abc
		big 2 901 && big 8 210 && big 2 4 && printf more
		big 2 10 && big 8 230 && printf abc
		big 2 19 && big 8 500 && big 2 9 && printf 'STOP work'
		big 2 65535
	} >log
	totals_hold '(the("work") | [.total_ns, .gc_ns]) == [400, 30]' log
}

@test "ghc's text: CPU time and allocation, and a note on the child" {
	local file=$PROFILES/ghc_timings/dump.txt
	phases_hold '(.phases | length) == 58 and
		(all_of("Parser")[0] | [.args, .cpu_ns, .allocated_bytes, .wall_ns, .start_ns]) ==
			[["Util"], 1113000, 449376, null, null]' "$file"
	shows 'CPU times*leave out the child' report "$file"
}

@test "ghc -v2 names the same passes, and both flags count each once" {
	local names='[.phases[] | [.name, .count]] | sort' file
	cat "$PROFILES"/ghc_timings/{v2,dump}.txt >both
	for file in "$PROFILES/ghc_timings/v2.txt" both; do
		diff <(quietly report --json "$PROFILES/ghc_timings/dump.txt" | jq "$names") \
			<(quietly report --json "$file" | jq "$names")
	done
	echo '!!! Parser [A]: finished in 1.25 milliseconds, allocated 0.500 megabytes' >one
	phases_hold '.phases[0] | [.cpu_ns, .allocated_bytes] == [1250000, 524288]' one
}

@test "scalac format 1: a total counts once, and has the background's time" {
	phases_hold '(.phases | map([.name, .start_ns, .wall_ns, .idle_ns, .cpu_ns, .user_ns,
			.allocated_bytes, .retained_bytes, .gc_ns])) ==
		[["parser", null, 120.5e6, 0, 110.25e6, 100e6, 16.5e6, 4.25e6, 12e6],
		 ["jvm", null, 300e6, 40e6, 450e6, 400e6, 48e6, -2.5e6, 5e6]] and
		(.gc | map(.wall_ns)) == [12e6, 5e6]' "$PROFILES/scalac/format-1.tsv"
}

@test "scalac format 1: totals that come late or never, in a file and on the console" {
	local file
	for file in "$PROFILES"/scalac/format-1-{late.csv,console.txt}; do
		phases_hold '(.phases | map([.name, .wall_ns])) ==
			[["<<INIT>>", 5e6], ["jvm", 90e6], ["terminal", 1e6]]' "$file"
	done
}

@test "scalac format 2: threads, heap and collections" {
	phases_hold '(.phases | map([.name, .args, .thread, .start_ns, .wall_ns, .idle_ns,
			.heap_bytes, .gc_ns]) | sort_by(.[3])) ==
		[["parser", [], "main", 0, 100e6, 0, 30e6, 0],
		 ["jvm", [], "main", 100e6, 200e6, 0, 50e6, 10e6],
		 ["jvm", ["non-ast"], "scalac-jvm-non-ast-1", 120e6, 160e6, 20e6, 52e6, 10e6]] and
		(.gc | map([.start_ns, .wall_ns, .name, .cause])) ==
			[[150e6, 10e6, "PS Scavenge", "Allocation Failure"]]' \
		"$PROFILES/scalac/format-2.tsv"
}

@test "scalac: real profiles agree with awk" {
	local file
	for file in "$PROFILES"/scalac/scala-[23].csv; do
		diff <(awk -F , '$1 ~ /main\)?$/ { print $6, $11, $13, $14, $15 }' "$file" | sort) \
			<(quietly export --format json "$file" | jq -r '.phases[] |
				"\(.name) \(.wall_ns) \(.cpu_ns) \(.user_ns) \(.allocated_bytes)"' | sort)
	done
	phases_hold '(the("parser") | [.wall_ns, .cpu_ns, .heap_bytes, .start_ns]) ==
		[86236994, 82243274, 31513392, null] and (.gc | map(.wall_ns)) == [9e6, 19e6]' \
		"$PROFILES/scalac/console.txt"
}

@test "scalac: columns go by the header, and a name may hold commas" {
	printf '%s\n' 'header(main/background),startNs,endNs,phaseName,threadId,runNs,news' \
		'main,10,30,MegaPhase{a, b},1,20,7' >profile
	phases_hold '.phases | map([.name, .wall_ns, .cpu_ns]) == [["MegaPhase{a, b}", 20, null]]' profile
}

@test "scalac: the published files" {
	sample_of scalac-format1.tsv
	totals_hold '(the("frontend") | [.count, .total_ns, .gc_ns]) == [1, 4587644765, 192e6]' "$sample"
	sample_of scalac-format2.tsv
	totals_hold '(the("posttyper") | [.total_ns, .gc_ns]) == [325532578, 7e6]' "$sample"
}

@test "Chrome: LLVM's events agree with jq, less the sums" {
	local file
	for file in "$PROFILES"/chrome/{clang.json,lld.time-trace,rust-lld.json,zig*}; do
		diff <(gzip -cdf "$file" | jq -c '.traceEvents[] |
				select(.ph == "X" and (.name | startswith("Total ") | not)) |
				[.name, .args.detail // "", .dur * 1000]' | sort) \
			<(quietly export --format json "$file" |
				jq -c '.phases[] | [.name, .args[0] // "", .wall_ns]' | sort)
	done
	phases_hold '(.phases | length) == 30 and the("ExecuteCompiler").wall_ns == 13850e3' \
		"$PROFILES/chrome/clang.json"
	phases_hold '(.phases | length) == 15 and the("OptModule").wall_ns == 3289e3' \
		"$PROFILES/chrome/zig.json"
}

@test "Chrome: pairs of events, with ids that are strings" {
	phases_hold '(.phases | map([.name, .args, .thread, .start_ns, .wall_ns, .self_ns]) | sort) ==
		[["Source", ["a.h"], "parser", 10500, 39750, 29750],
		 ["Source", ["b.h"], "parser", 20000, 10000, 10000],
		 ["outer", [], "parser", 0, 100000, 60250]]' "$PROFILES/chrome/pairs.json"
	phases_hold "(.phases | length) == $(gzip -cd "$PROFILES/chrome/scalac.json.gz" | grep -c '"ph":"B"')
		and (.gc | length) == 5" "$PROFILES/chrome/scalac.json.gz"
}

@test "gcc: the tables of three versions" {
	phases_hold '(the("phase parsing") | [.wall_ns, .cpu_ns, .allocated_bytes]) ==
		[20e6, 10e6, 715 * 1024] and the("lexical analysis").self_ns == null' \
		"$PROFILES/gcc_time_report/gcc-12.txt"
	phases_hold '(the("name lookup") | [.wall_ns, .user_ns, .cpu_ns]) == [60e6, 40e6, 50e6]' \
		"$PROFILES/gcc_time_report/gcc-7.txt"
	totals_hold '[.wall_ns, .cpu_ns, the("phase parsing").allocated_bytes] ==
		[400e6, null, 45 * 1048576]' "$PROFILES/gcc_time_report/gcc-15.txt"
}

@test "mold: a tree, in which a negative time is unknown" {
	phases_hold '(.phases | length) == 77 and
		(the("all") | [.wall_ns, .self_ns, .cpu_ns, .start_ns]) == [12e6, 1e6, null, null] and
		the("read_input_files").cpu_ns == 7e6' "$PROFILES/mold_perf/mold-1.10.txt"
}

@test "ninja: the last build, however the next is told from it" {
	phases_hold '(.phases | map([.name, .start_ns, .wall_ns])) ==
		[["fib.o", 1e6, 49e6], ["demo", 50e6, 21e6]]' "$PROFILES/ninja_log/v5.txt"

	printf '# ninja log v5\n0\t10\t0\ta\t1\n0\t20\t0\ta\t1\n' >repeated
	totals_hold '[.phases[].total_ns] == [20e6]' repeated

	printf '# ninja log v5\n0\t10\t%s\ta\t1\n0\t900\t%s\tb\t2\n' \
		1700000000010000000 1700000060900000000 >later
	totals_hold '[.phases[].name] == ["b"]' later
}

@test "ninja: a step with two outputs counts once" {
	printf '# ninja log v7\n0\t10\t0\tmy file.c\tab\n0\t10\t0\tb.h\tab\n0\t10\t0\tc\tcd\n' >log
	phases_hold '(.phases | map([.name, .args])) == [["my file.c", ["b.h"]], ["c", []]] and
		(.phases | map(.thread) | unique | length) == 2' log
}

@test "ninja: in a log that was rewritten, the dates tell the last build" {
	printf '%s\t%s\t%s\t%s\t%s\n' 0 300 1700000060299000000 new 1 \
		0 100 1700000000099000000 old 2 0 200 1700000060199000000 newer 3 \
		100 400 1700000000399000000 older 4 | sed '1i# ninja log v5' >log
	totals_hold '[.phases[].name] == ["new", "newer"] and .wall_ns == 300e6' log
}
