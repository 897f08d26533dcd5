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
	[[ ${lines[0]} == 'Slower: wall time 1.00 ms ±10.0 us -> 1.20 ms ±10.0 us (+20%)' ]]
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
	[[ $output == 'Cannot judge'*'Too few runs'*work*'+1.00 ms (+100%)'* ]]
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
