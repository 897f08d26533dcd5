#!/usr/bin/env bats
# shellcheck disable=SC2016 # backquotes are not the shell's

load ../lib/common
load ../lib/runs

# side NAME MICROSECONDS...: one profile for each, all in the phase `work`.
side() {
	local length number=0
	for length in "${@:2}"; do
		profile "$1.$((++number))" "work:0:$length" steady:0:100
	done
}

@test "the gate needs a change over the limit and beyond noise" {
	side base 1000 1010 990 1005 995 1002 998
	side slight 1030 1040 1020 1035 1025 1032 1028
	side slow 1200 1210 1190 1205 1195 1202 1198
	side wild 700 1500 800 1400 900 1300 1200

	run -1 "$SANITIZED" diff --fail-above 5 base.* vs slow.*
	[[ ${lines[0]} == 'Slower: wall time 1.00 ms ±10.0 us -> 1.20 ms ±10.0 us (+20%), mostly in phase work (+200 us)' ]]
	[[ ${lines[1]} == Regression:* ]]
	run -1 "$SANITIZED" diff --fail-above 19.5 --json base.* vs slow.*
	holds '.verdict == "slower" and .regression' <<<"$output"
	run -1 "$SANITIZED" diff --fail-above 0 base.* vs slight.*
	run -0 "$SANITIZED" diff --fail-above 5 base.* vs slight.*
	[[ $output == *'within the limit of 5%'* ]]
	run -0 "$SANITIZED" diff --fail-above 20 base.* vs slow.*
	run -0 "$SANITIZED" diff --fail-above 5 base.* vs wild.*
	[[ $output == 'No change beyond noise'*'can hide a change'* ]]
	run -0 "$SANITIZED" diff --fail-above 5 slow.* vs base.*
	[[ $output == Faster* ]]
	run -0 "$SANITIZED" diff base.* vs slow.*
	diff_holds '(.changes | map([.kind, .name, .before, .after, .significant]) | .[0], .[-1])
		| IN(["total", "total", 1000000, 1200000, true], ["phase", "steady", 100000, 100000, false])
	' base.* vs slow.*
}

@test "with too few runs it shows the differences, and the gate refuses" {
	side base 1000 1001 1002
	side slow 2000 2001 2002
	run -0 "$SANITIZED" diff base.1 slow.1
	[[ $output == 'Cannot judge'*'Too few runs'*total*'+1.00 ms (+100%)'*work* ]]
	[[ $output != *vanished* ]]
	diff_holds '.verdict == "same" and (.judged | not)
		and all(.changes[]; .significant | not)' base.* vs slow.*
	run -2 "$SANITIZED" diff --fail-above 5 base.* vs slow.*
	[[ $output == *'too few runs'* ]]
}

@test "it compares the last two traces by default" {
	phasetrace run -q --repeat 5 true
	phasetrace run -q --repeat 5 sleep 0.3
	run -1 phasetrace diff --fail-above 5
	[[ $output == *'Before: phasetrace.data.old, 5 runs'*'The rest is waiting'* ]]
	diff_holds '.changes | map(.metric == "max_rss_bytes") | . == sort'
	diff_holds '.changes | map(select(.metric | endswith("_ns"))
		| (.after // 0) - (.before // 0) | -fabs) | . == sort'
}

@test "runs that failed do not count" {
	phasetrace run -q -o good --repeat 4 true
	run -1 phasetrace run -q -o bad false
	diff_holds '.runs_before == 4 and .runs_after == 4' good vs good bad
	run -2 phasetrace diff --fail-above 5 good vs bad bad bad bad
	[[ $output == *'has 0 that succeeded'* ]]
}

@test "builds in different directories match, and units come and go" {
	need make
	write_project here
	write_project far/away
	mv far/away/src/{a,z}.c
	sed -i 's|wildcard src|wildcard $(CURDIR)/src|' {here,far/away}/Makefile
	build_project here before
	build_project far/away after
	diff_holds '[.changes[] | select(.kind == "unit" and .metric == "wall_ns")]
		| length == 8
		and (map(select(.after == null).name | endswith("src/a.c")) == [true])
		and (map(select(.before == null).name | endswith("src/z.c")) == [true])' before after
	run -0 "$SANITIZED" diff before after
	[[ $output == *'Units: 1 new, 1 vanished'* ]]
	grep -E 'src/z\.c +new ' <<<"$output"
	grep -E 'src/a\.c .* vanished ' <<<"$output"
}

@test "with a counter, the counter decides" {
	build_touch_pages
	phasetrace run -q -o lean --repeat 4 --counter page-faults ./touch_pages work 1000 300000
	phasetrace run -q -o greedy --repeat 4 --counter page-faults ./touch_pages work 2000 0
	run -1 phasetrace diff --fail-above 5 lean greedy
	[[ $output == 'Slower: page-faults'* ]]
	diff_holds 'any(.changes[]; .name == "work" and .metric == "page-faults"
		and .significant and (.after - .before - 1000 | fabs) < 10)' lean greedy
	run -0 phasetrace diff --fail-above 5 --counter none lean greedy
	[[ ${lines[0]} == *': wall time'* ]]
	run -2 phasetrace diff --counter cpu lean greedy
}

@test "profiles that have only CPU time are compared by it" {
	echo 'Parser [Main]: alloc=100 time=2.000' >before
	echo 'Parser [Main]: alloc=100 time=3.000' >after
	run -1 "$SANITIZED" diff --fail-above 5 before{,,,} vs after{,,,}
	[[ $output == 'Slower: CPU time 2.00 ms'* ]]
}

@test "Markdown keeps names as text, and its tables whole" {
	profile 1 'a|b\n<img src=x>:0:10' '[x](y) `z` *w* @me:20:10'
	profile 2 'a|b\n<img src=x>:0:15' '[x](y) `z` *w* @me:20:10'
	run -0 "$SANITIZED" diff --markdown 1 2
	[[ $output == '### Cannot judge'* && $output != *'<'* ]]
	[[ $output == *'| a\|b'*'&lt;img src=x> | 10.0 us | 15.0 us | +5.00 us (+50%) |'* ]]
	[[ $output == *'| \[x\](y) \`z\` \*w\* \@me |'* ]]
}

@test "the headline names the unit that changed, and tools rank by self time" {
	need make
	write_project project
	build_project project before --repeat 4
	mkfifo project/lib/slow.h
	echo '#include "slow.h"' >>project/lib/b.c
	build_project project after --repeat 4 \
		--prepare 'rm -f project/*/*.o; (sleep 1.5; : >project/lib/slow.h) &'
	run -0 "$SANITIZED" diff before after
	[[ ${lines[0]} == 'Slower: '*'mostly in lib/b.c (+'* && $output == *$'\nlinker wait '* ]]
	[[ $(grep -A1 ^TOOL <<<"$output") == *$'\ncc1 '* ]]

	run -1 "$SANITIZED" diff --fail-above 50 --judge unit=b.c before after
	[[ $output == *'Regression: lib/b.c is worse'* ]]
	run -0 "$SANITIZED" diff --fail-above 50 --judge unit=b.c after before
	run -2 "$SANITIZED" diff --fail-above 50 --judge unit=z.c before after
	run -2 "$SANITIZED" diff --judge units before after
	run -2 "$SANITIZED" diff --fail-above 5 --judge nothing before after
}

@test "the headline names the phase that changed, and not its parent" {
	for i in 1 2 3 4; do
		profile "a.$i" "all:0:$((100 + i))" parse:0:50 "emit:50:$((40 + i))"
		profile "b.$i" "all:0:$((200 + i))" parse:0:50 "emit:50:$((140 + i))"
	done
	run -0 "$SANITIZED" diff a.? vs b.?
	[[ ${lines[0]} == *'mostly in phase emit (+100 us)' ]]
}

@test "three sides get a row each, and a verdict against the first" {
	for i in 1 2 3 4; do
		profile "a.$i" "x:0:$((100 + i))"
		profile "b.$i" "x:0:$((200 + i))"
		profile "c.$i" "x:0:$((50 + i))"
	done
	diff_holds '.sides | map([.name, .runs, .wall_ns, .verdict]) == [["a.1", 4, 102500, "same"],
		["b.1", 4, 202500, "slower"], ["c.1", 4, 52500, "faster"]]' a.? vs b.? vs c.?
	run -1 "$SANITIZED" diff --fail-above 5 a.? vs c.? vs b.?
	[[ $output == 'b.1 takes 98% more time than a.1'*'b.1: Regression'* ]]
	run -0 "$SANITIZED" diff --fail-above 5 --markdown b.? vs a.? vs c.?
	run -2 "$SANITIZED" diff a.1 vs vs b.1
}

@test "labels and dates name the sides, and end the rows of the CSV" {
	local date='20[0-9-]{8}T[0-9:]{8}Z'
	phasetrace run -q -o 1 --label 'v1, "old"' true
	phasetrace run -q -o 2 --label v2 --repeat 2 true
	phasetrace run -q -o 3 true
	diff_holds ".sides | map(.name) == [\"v1, \\\"old\\\"\", \"v2\", \"3\"]
		and .[2].label == null and all(.date | test(\"^$date$\"))" 1 vs 2 vs 3
	run -0 "$SANITIZED" diff 2 3
	[[ $output =~ Before:\ v2,\ in\ 2,\ 2\ runs,\ $date ]]
	run -0 "$SANITIZED" export --format csv 1 2 3
	[[ ${lines[0]} == *,args,label,date && ${lines[1]} == *',"v1, ""old""",20'* ]]
	[[ ${lines[3]} =~ ,v2,$date$ && ${lines[4]} =~ ,,$date$ ]]
	"$SANITIZED" export --format csv --redact 2 | lacks v2
}

@test "wrong operands are errors" {
	profile 1 a:0:1
	run -2 "$SANITIZED" diff
	[[ $output == *phasetrace.data.old* ]]
	run -2 "$SANITIZED" diff 1
	run -2 "$SANITIZED" diff 1 1 1
	run -2 "$SANITIZED" diff 1 1 vs
	run -2 "$SANITIZED" diff 1 missing
	run -2 "$SANITIZED" diff --fail-above -1 1 1
	run -2 "$SANITIZED" diff --json --markdown 1 1
}
