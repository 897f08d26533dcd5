#!/usr/bin/env bats
# Profiles as users have them: compressed, in directories and logs, cut and broken.
# shellcheck disable=SC2016,SC2154 # they are sed's and jq's; bats sets stderr

load ../lib/common
load ../lib/profiles

ONE_OF_EACH=(
	chrome/clang.json gcc_time_report/gcc-12.txt ghc_eventlog/two-capabilities.eventlog
	ghc_timings/dump.txt mold_perf/mold-1.10.txt ninja_log/v5.txt
	rustc_self_profile/check.mm_profdata.gz rustc_time_passes/text.txt scalac/scala-3.csv
)

# logs_survive COMMAND...: each text format reads the same after this filter.
logs_survive() {
	local file
	for file in "$PROFILES"/{gcc*,ghc_timings,mold*,ninja*,rustc_time*,scalac}/*; do
		echo "$file"
		phasetrace export --format json "$file" >expected
		"$@" <"$file" | phasetrace export --format json - >actual 2>&1
		cmp expected actual || return
	done
}

@test "every command takes every format" {
	local file format
	for file in "${ONE_OF_EACH[@]/#/$PROFILES/}"; do
		"$SANITIZED" report --by unit --passes --tree --memory --critical-path "$file"
		phasetrace report "$file"
		phasetrace aggregate --json "$file" "$file" | holds '.runs == 2 and .intervals > 0'
		phasetrace diff --json "$file" "$file" | holds '.verdict == "same"'
		for format in chrome html csv folded; do
			phasetrace export --format "$format" -o "out.$format" "$file"
		done
	done >/dev/null
}

@test "a profile reads the same compressed, from a pipe and in a directory" {
	need zstd
	local file form
	mkdir directory
	for file in "${ONE_OF_EACH[@]/#/$PROFILES/}"; do
		gzip -cdf "$file" >plain
		gzip <plain >directory/gzip
		zstd -q <plain >packed
		{ head -c 100 plain | gzip && tail -c +101 plain | gzip; } >members
		phasetrace export --format json plain >expected
		for form in directory packed members - <(cat plain); do
			phasetrace export --format json "$form" <packed 2>&1 | cmp expected
		done
	done
}

@test "a directory is searched, and what else it holds is passed over" {
	mkdir -p build/{a,b,.git}
	cp "$PROFILES/chrome/clang.json" build/a/one.json
	gzip <"$PROFILES/chrome/clang.json" >build/b/two.json.gz
	cp "$PROFILES/chrome/clang.json" build/.git/hidden.json
	cp "$PROFILES/ninja_log/v5.txt" build/.ninja_log
	echo '[{"file": "a.c", "command": "cc a.c"}]' >build/compile_commands.json
	echo '{"broken' >build/broken.json
	cp "$LIBRARY" "$BATS_TEST_FILENAME" build
	touch build/empty
	mkfifo build/pipe
	ln -s .. build/a/loop
	totals_hold 'the("ExecuteCompiler").count == 2 and the("fib.o").count == 1' build
	mkdir none
	refused 'no trace or profile' none
}

# write_units COUNT: each includes common.h for 5 ms and its own header for 9.
write_units() {
	mkdir units
	awk -v count="$1" 'function event(name, start, length_, detail) {
		printf "{\"ph\":\"X\",\"name\":\"%s\",\"ts\":%d,\"dur\":%d,\"args\":{\"detail\":\"%s\"}},",
			name, start, length_, detail >file
	}
	BEGIN {
		for (i = 1; i <= count; i++) {
			file = "units/" i ".json"
			printf "[" >file
			event("Source", 0, 5000, "common.h")
			event("Source", 5000, 9000, i ".h")
			event("InstantiateClass", 14000, 1000, "vector<int>")
			event("OptFunction", 15000, i, "f" i)
			print "{}]" >file
			close(file)
		}
	}'
}

@test "a directory of thousands ranks headers, templates and functions across it" {
	write_units 2000
	shows 'header*common.h 2,000 10.0 s*template*vector 2,000 1 2.00 s*function*f2000 1 2.00 ms' \
		report --by unit --top 1 units
	totals_hold 'the("Source").total_ns == 2000 * 14e6' units
}

@test "a profile that names no unit takes its file's name, but not a pipe's" {
	cp "$PROFILES/chrome/rust-lld.json" app.time-trace
	shows 'app 11 ' report --by unit app.time-trace
	run -0 phasetrace report --by unit <(cat app.time-trace)
	[[ $output != *' 11 '* ]]
}

@test "progress is shown on a terminal" {
	need script
	write_units 200
	script -qec 'phasetrace report units' /dev/null | grep -q 'Reading files: [0-9]*/200'
}

@test "profiles on one clock keep their distance" {
	local start
	for start in 1700000000000000 1700000000000600; do
		echo '{"traceEvents":[{"ph":"X","name":"a","ts":0,"dur":1000}],"beginningOfTime":'$start'}' >$start
	done
	phases_hold '[.phases[].start_ns] == [600e3, 0]' 1700000000000600 1700000000000000
	totals_hold '.wall_ns == 1600e3' 17*
	totals_hold '.wall_ns == null' 17* "$PROFILES/rustc_time_passes/text.txt"
}

@test "logs: Windows' line ends and encodings" {
	logs_survive sed 's/$/\r/;1s/^/\xef\xbb\xbf/'
	logs_survive iconv -f UTF-8 -t UTF-16
	logs_survive iconv -f UTF-8 -t UTF-16BE
	phasetrace export --format json "$PROFILES/chrome/pairs.json" >expected
	iconv -f UTF-8 -t UTF-16 "$PROFILES/chrome/pairs.json" | gzip |
		phasetrace export --format json - | cmp expected
}

@test "logs: spaces for tabs, and colours" {
	logs_survive expand
	logs_survive tr '\t' ' '
	logs_survive sed 's/[0-9][0-9.]*/\x1b[1;32m&\x1b[0m/g;s/^/\x1b[K/'
}

@test "logs: the prefixes of CI systems" {
	local prefix
	for prefix in '2025-03-01T09:15:02.1234567Z ' '[2025-03-01T09:15:02.123Z] ' \
		'build\tCompile\t2025-03-01T09:15:02.1234567Z ' '2025-03-01T09:15:02.123456Z 01O ' \
		'Mar 01 09:15:02 ' '[09:15:02] :\t [Step 1\/2] ' '1740820502.123456 ' \
		'[info] ' '#12 34.56 ' 'builder-1  | '; do
		echo "$prefix"
		logs_survive sed "s/^/$prefix/"
	done
}

@test "logs: other output between the lines" {
	printf '%s\n' '   Compiling demo v0.1.0' 'warning: unused variable: `x`' \
		'Elapsed time: 5s, max rss: 100MB' 'time: 1.250 seconds' 'main: all 3 passed (100%)' \
		'GC overhead is low' '12 warnings generated.' '{"level": "info"}' 'Profiler is on' >noise
	logs_survive sed -e '/,$/!r noise' -e '1i$ make all'
}

@test "logs: each format in one is read" {
	cat "$PROFILES"/{rustc_time_passes/text.txt,gcc*/gcc-12.txt,mold*/*,ghc_timings/dump.txt} >log
	phases_hold '(.phases | length) == 39 + 8 + 77 + 58' log
}

@test "a profile cut short gives what it holds, and a warning" {
	local file whole cut
	for file in "${ONE_OF_EACH[@]/#/$PROFILES/}"; do
		gzip -cdf "$file" >plain
		whole=$(phasetrace export --format json plain | jq '.phases | length')
		head -c $(($(wc -c <plain) * 9 / 10)) plain >short
		gzip <plain | head -c -4 >short.gz
		for cut in short short.gz; do
			run -0 --separate-stderr "$SANITIZED" export --format json "$cut"
			[[ $stderr == "phasetrace: warning: $cut: "*'cut short'* ]]
			holds ".phases | length > 0 and length <= $whole" <<<"$output"
		done
	done
}

@test "a self-profile that ends with a whole page is cut short, not broken" {
	{ printf 'Query\377typeck\377' && head -c 140000 /dev/zero; } >table
	{
		measured_event "$(string_id 0)" "$(string_id 6)" 0 10
		measured_event "$(string_id 0)" "$(string_id 150000)" 10 30
	} >events
	self_profile 0 >profile
	run -0 --separate-stderr phasetrace report --json profile
	[[ $stderr == *'cut short'* ]]
	holds '[.phases[] | [.name, .total_ns]] == [["Query", 20], ["typeck", 10]]' <<<"$output"
}

@test "reports that tear each other's rows lose only those rows" {
	local whole=$PROFILES/gcc_time_report/gcc-12.txt
	{ cat "$whole" && sed '4s/^/ phase setup       :/; 5s/%).*/%)   0.01 ( 3%) phase/' "$whole" && cat "$whole"; } >log
	run -0 --separate-stderr phasetrace report --json log
	[[ $stderr == *'skipped that line and 1 more' ]]
	holds '([.phases[].count] | min, max) >= 2 and all(.phases[]; .name | contains(":") | not)' <<<"$output"
}

@test "a log of mostly bad lines is refused" {
	sed '2,5s/\t1798/\t1,798/' "$PROFILES/ninja_log/v5.txt" >ninja
	refused 'line 2: unexpected "1,798' ninja
}

@test "a bad line is skipped, with its number and its fault" {
	sed '3s/0.003/O.003/' "$PROFILES/rustc_time_passes/text.txt" >rustc
	skipped 'line 3: unexpected "O.003' rustc
	sed '5s/time=1/time=x/' "$PROFILES/ghc_timings/dump.txt" >ghc
	skipped 'line 5: unexpected "x.113' ghc
	sed '3s/120\.5/120,5/' "$PROFILES/scalac/format-1.tsv" >comma
	skipped 'line 3: unexpected "120,5' comma
	sed '4s/77416149/77,416,149/' "$PROFILES/scalac/scala-3.csv" >thousands
	skipped 'line 4: unexpected' thousands
	sed '4s/^main/mean/' "$PROFILES/scalac/format-2.tsv" >kind
	skipped 'line 4: unexpected "mean"' kind
	sed '4s/0.02/?/' "$PROFILES/gcc_time_report/gcc-12.txt" >gcc
	skipped 'line 4: unexpected "?' gcc
	sed '3s/0.005/n\/a/' "$PROFILES/mold_perf/mold-1.10.txt" >mold
	skipped 'line 3: unexpected "n/a' mold
	sed '4s/\t87/\t7/' "$PROFILES/ninja_log/v5.txt" >ninja
	skipped 'line 4: unexpected "7' ninja
	sed '2s/\t1798/\t1,798/' "$PROFILES/ninja_log/v5.txt" >ninja
	skipped 'line 2: unexpected "1,798' ninja
}

@test "other bad files are refused with the place and the cause" {
	sed '3s/,"ts"/"ts"/' "$PROFILES/chrome/pairs.json" >syntax
	refused "line 3, byte *: expected ',' or '}'" syntax
	sed '$!s/"ts":200/"ts":50/' "$PROFILES/chrome/pairs.json" >backwards
	refused 'the event "*" ends before it begins' backwards
	{ eventlog_header 9:0 && big 2 77 && big 8 0; } >eventlog
	refused 'byte 40: an event of type 77' eventlog
	printf 'MMPD\7\0\0\0' >old
	refused 'byte 4: self-profile format 7 is not supported' old
	{ gzip <"$PROFILES/chrome/clang.json" | head -c -8 && printf 'not a crc'; } >damaged
	refused 'byte *: damaged gzip data' damaged
	echo '{"name": "package"}' >package.json
	refused 'JSON without trace events' package.json
	touch empty
	refused 'empty' empty
	refused 'No such file' missing
	refused 'not a trace, nor a profile' "$LIBRARY"
}

@test "bombs are refused in little time and memory" {
	local bomb
	head -c 1000000 /dev/zero | tr '\0' '[' >brackets
	{ printf '{"traceEvents":[{"args":' && cat brackets; } >deep-event
	{ printf '\376' && little 8 "$(string_id 0)" && printf '\377'; } >table
	measured_event "$(string_id 0)" "$(string_id 0)" 0 1 >events
	self_profile 0 >cycle
	# Each string is the next one twice.
	for ((i = 1; i <= 40; i++)); do
		for _ in 1 2; do printf '\376' && little 8 $((100000011 + 19 * i)); done
		printf '\377'
	done >table
	printf 'ha\377' >>table
	self_profile 0 >laughs
	printf 'MMPD\11\0\0\0\1\377\377\377\177abc' >page
	printf 'hdrbhetbetb\0\0\1\0\0\177\377\377\377abc' >description
	printf '\50\265\57\375\0\250\1\0\0' >window

	for bomb in brackets:nested deep-event:nested 'cycle:refers to itself' laughs:expand \
		page:2147483647 description:2147483647 window:memory; do
		run -2 bash -c 'ulimit -v 1000000 -t 2 && exec phasetrace report "$0"' "${bomb%:*}"
		[[ $output == "phasetrace: ${bomb%:*}: "*"${bomb#*:}"* ]]
	done
}

@test "JSON strings agree with jq, wherever a read of the file ends" {
	awk 'BEGIN {
		printf "["
		for (i = 0; i < 6000; i++)
			printf "{\"ph\":\"X\",\"ts\":%d.5e0,\"dur\":0,\"x\":[true,null],\"name\":\"%d%s\"},\n",
				i, i * i, "\\\"\\\\\\/\\u00e9\\u21af\\ud83d\\ude00é"
		print "{}]"
	}' >trace.json
	jq -c '[.[].name | values]' trace.json >expected
	dd if=trace.json bs=61 status=none | "$SANITIZED" export --format json - |
		jq -c '[.phases[].name]' | cmp expected
}
