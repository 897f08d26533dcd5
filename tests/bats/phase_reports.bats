#!/usr/bin/env bats

load ../lib/common
load ../lib/runs

@test "--by phase counts nothing twice, and corrects for GC" {
	profile made visit:0:100000 inner:10000:40000 visit:20000:10000 GC:0:1:2
	sed -i 's/"GC","ts":0,"dur":1,/"pause","cat":"gc","ts":25000,"dur":15000,/' made
	run -0 "$SANITIZED" report --by phase made
	diff - <(tr -s ' ' <<<"$output") <<-EOF
		PHASE COUNT TOTAL SELF IN GC GC-CORRECTED
		visit 2 100 ms 70.0 ms 15.0 ms 85.0 ms
		inner 1 40.0 ms 30.0 ms 15.0 ms 25.0 ms
		GC 1 15.0 ms
		total 100 ms 15.0 ms 85.0 ms
	EOF
}

@test "--by thread gives each thread's time" {
	profile made a:0:3000:1 b:1000:1000:1 c:5000:2000:1 d:0:9000:2
	run -0 "$SANITIZED" report --by thread made
	[[ ${lines[1]} =~ 2\ +9.00\ ms\ +1$ && ${lines[2]} =~ 1\ +5.00\ ms\ +3$ ]]
}

@test "--passes lists phases as they ended, and gives rustc's lines back" {
	profile made outer:0:30000 inner:1000:13000 early:0:2000:2
	run -0 "$SANITIZED" report --passes made
	[[ $output == $'time:   0.002\tearly\ntime:   0.013\tinner\ntime:   0.030\touter' ]]

	printf 'time:   %s; rss:  %s\t%s\n' \
		0.013 '178MB ->  201MB (  +23MB)' 'codegen_module(demo.cgu.0)' \
		0.500 '201MB ->  190MB (  -11MB)' total >passes
	"$SANITIZED" report --passes passes | diff - passes
}

@test "the first screen has the top phases, and CPU time says what it lacks" {
	build_touch_pages
	phasetrace run -q --granularity 400000 ./touch_pages work 0 0 work 2500 410000
	run -0 phasetrace report
	grep -E '^work +touch_pages +2 ' <<<"$output"
	run -0 phasetrace report --by phase
	grep -E '^work +touch_pages +2 .* >[0-9].* \+[0-9.]+ MB$' <<<"$output"
}

@test "the first screen passes over phases that only wrap another" {
	local events=(core:0:90000) i
	for i in {1..30}; do
		events+=("wrapper$i:0:$((90000 + i))" "other$i:$((100000 * i)):$((50000 - i))")
	done
	profile made "${events[@]}"
	run -0 "$SANITIZED" report made
	[[ $output == *core*other1* && $output != *wrapper* ]]
}

@test "a run without phases says how to get some" {
	phasetrace run -q true
	for view in '--by phase' '--by thread' --passes; do
		read -ra options <<<"$view"
		run -0 phasetrace report "${options[@]}"
		[[ $output == *--phases* ]]
	done
}
