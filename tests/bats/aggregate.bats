#!/usr/bin/env bats
# shellcheck disable=SC2016 # backquotes and jq's variables are not the shell's

load ../lib/common
load ../lib/runs

# The intervals of `typeck` take 10, 20, 40, 80 and 160 us, and then vary.
write_typeck() {
	profile 1.json typeck:0:310 parent:10:20 upvars:70:80
	profile 2.json typeck:500:316 parent:510:22 upvars:576:80
	profile 3.json upvars:70.001:80 parent:10:20 typeck:0:9310.001
}

@test "every value and location of made-up profiles is exact" {
	write_typeck
	aggregate_holds '
		def pairs: map([.value, .location]);
		.runs == 3 and .unit == "ns" and .intervals == 5 and .unmatched == 0
		and (.smallest_durations | pairs) == [
			[10000, "in typeck, before parent"], [20000, "parent"],
			[40000, "in typeck, between parent and upvars"], [80000, "upvars"],
			[160000, "in typeck, after upvars"]]
		and (.largest_durations | map(.value)) == [10000, 22000, 44000, 80000, 9160000]
		and (.largest_variances | pairs) == [[0, null], [1000, "parent"],
			[2000, "in typeck, between parent and upvars"],
			[4500000, "in typeck, after upvars"]]
		and .smallest_variances[0].occurrences == 2
		and .totals == [310000, 316000, 9310001]
		and (.outliers[0] | [.run, .file, .value, .others, .location])
			== [3, "3.json", 9160000, 160000, "in typeck, after upvars"]
		and .phases[0] == {name: "typeck", runs: 3, min: 310000, median: 316000, max: 9310001}
	' 1.json 2.json 3.json
	aggregate_holds '(.smallest_durations | map(.value)) == [10000, 20000]
		and (.largest_durations | map(.value)) == [80000, 9160000]' --top 2 {1,2,3}.json
}

@test "the text has halves, shares and outliers, and no value in both lists" {
	write_typeck
	run -0 "$SANITIZED" aggregate 1.json 3.json
	[[ $output == *'±0.5 ns: in `typeck`, between `parent` and `upvars`'* ]]
	[[ $output == *'±0 ns: 3 occurrences, or 60.00%'* ]]
	[[ $output == *'need at least 3 runs'* ]]

	run -0 "$SANITIZED" aggregate 1.json 2.json 3.json
	[[ $output == *'run 3 (3.json): +9.00 ms (9.16 ms against 160 us'*'in `typeck`, after `upvars`'* ]]
	[[ -z $(grep -oE '^  ±?[0-9.]+ [num]?s' <<<"$output" | sort | uniq -d) ]]
	[[ $(grep -c '^  ±' <<<"$output") == 4 ]]
}

@test "the text starts with the largest variance, and fits a terminal" {
	need script
	local long=a-phase-with-a-name-that-goes-on-for-much-longer-than-any-terminal-is-wide
	profile 1.json "$long:0:1000" short:2000:10
	profile 2.json "$long:0:9000" short:10000:14 "$long-too:20000:5"
	run -0 "$SANITIZED" aggregate 1.json 2.json
	[[ ${lines[2]} == 'Largest '*' variances:' && ${lines[3]} == '  ±4.00 ms:' && ${lines[4]} == "    \`$long\`" ]]
	NO_COLOR=1 script -qec 'stty cols 60; phasetrace aggregate 1.json 2.json' /dev/null >screen
	grep -q '`a-phase' screen
	(($(tr -d '\r' <screen | LC_ALL=C.UTF-8 wc -L) <= 60))
}

@test "occurrences of one name stay apart" {
	profile 1.json x:0:100 a:10:10 a:30:20 a:60:30
	profile 2.json x:0:106 a:10:10 a:30:26 a:66:30
	aggregate_holds '.intervals == 7 and (.largest_variances | map([.value, .occurrences]))
		== [[0, 6], [3000, 1]]' 1.json 2.json
}

@test "threads match under other ids and in another order" {
	profile 1.json worker:0:50:1 a:10:10:1 worker:5:90:2 b:15:30:2
	profile 2.json worker:0:90:7 b:10:30:7 worker:5:50:9 a:15:10:9
	aggregate_holds '.intervals == 6 and .unmatched == 0
		and (.largest_variances | map(.value)) == [0]' 1.json 2.json
}

@test "what does not match is counted and named" {
	profile 1.json x:0:100 a:10:10 gone:30:10 b:50:10
	profile 2.json x:0:100 a:10:10 b:50:10 added:70:10
	profile 3.json other:0:5
	aggregate_holds '.intervals == 3 and .unmatched == 8
		and (.leftovers | map(.name) | sort) == ["added", "gone"]' 1.json 2.json
	run -0 "$SANITIZED" aggregate 1.json 2.json
	[[ $output == *'`gone` in `x`: in 1 of 2 runs (not in run 2)'* ]]
	[[ $output == *'`added` in `x`: in 1 of 2 runs (first in run 2)'* ]]
	aggregate_holds '.intervals == 0 and .largest_durations == []' 1.json 3.json
	run -0 "$SANITIZED" aggregate 1.json 3.json
}

@test "a phase under the granularity in one run is merged into its parent" {
	build_touch_pages
	phasetrace run -q -o 1 --granularity 400000 ./touch_pages a 0 0 a 0 410000 a 0 410000
	phasetrace run -q -o 2 --granularity 400000 ./touch_pages a 0 410000 a 0 0 a 0 410000
	aggregate_holds '.unmatched == 0 and .intervals == 3 and (.smallest_durations[]
		| select(.location == "in touch_pages, before a").value >= 410e6)' 1 2
}

@test "five runs of make -j4 match, with phases too, and from another directory" {
	need make
	write_project here
	write_project far/away
	build_project here plain --repeat 5
	build_project here phased --repeat 5 --phases
	build_project far/away moved
	aggregate_holds '.runs == 6 and .unmatched == 0 and .intervals > 40
		and any(.roles[]; .role == "compile" and .runs == 6)' plain moved
	aggregate_holds '.runs == 5 and .unmatched == 0' phased
}

@test "a process that one run lacks is named, with its command" {
	phasetrace run -q -o 1 sh -c 'sleep 0; env true; :'
	phasetrace run -q -o 2 sh -c 'sleep 0; uname -s; env true; :'
	aggregate_holds '.unmatched > 0 and (.leftovers | map([.name, .within]))
		== [["uname", "uname -s"]]' 1 2
}

@test "a child that execs takes its whole chain out of its parent" {
	phasetrace run -q sh -c 'env sleep 0.5; :'
	aggregate_holds '.largest_durations | .[-1].location == "sleep" and .[-2].value < 500e6'
}

write_workspace() {
	local crate
	printf '[workspace]\nmembers = ["a", "b", "app"]\nresolver = "2"\n' >Cargo.toml
	for crate in a b app; do
		mkdir -p $crate/src
		printf '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\n' \
			$crate >$crate/Cargo.toml
	done
	printf '[dependencies]\na.path = "../a"\nb.path = "../b"\n' >>app/Cargo.toml
	echo 'pub fn f() -> u32 { 1 }' | tee a/src/lib.rs >b/src/lib.rs
	echo 'fn main() { println!("{}", a::f() + b::f()) }' >app/src/main.rs
}

@test "five runs of a cargo workspace match, with phases too" {
	need cargo
	write_workspace
	phasetrace run -q --warmup 1 --repeat 5 --prepare 'rm -rf target' -- cargo build -q --offline
	aggregate_holds '.runs == 5 and .unmatched == 0 and .intervals > 15'
	phasetrace run -q --phases --repeat 5 --prepare 'rm -rf target' -- cargo build -q --offline
	aggregate_holds '.runs == 5 and .unmatched == 0 and .intervals > 15'
}

@test "ten of rustc's self-profiles aggregate" {
	need rustc
	echo 'pub fn f(n: u32) -> u32 { (0..n).sum() }' >lib.rs
	# With code generation, rustc now and then exits before its profile is whole.
	for _ in {1..10}; do
		RUSTC_BOOTSTRAP=1 rustc -Z self-profile=profiles --emit metadata --crate-type lib lib.rs
	done
	aggregate_holds '.runs == 10 and .intervals > 1000 and .unmatched < .intervals / 50
		and (.largest_variances | length) == 10' profiles/*
}

# check_faults COUNTER
check_faults() {
	build_touch_pages
	phasetrace run -q -o 1 --counter "$1" ./touch_pages calm 500 1000 wild 1000 1000
	phasetrace run -q -o 2 --counter "$1" ./touch_pages calm 500 90000 wild 3000 1000
	aggregate_holds '.unmatched == 0 and (.largest_variances[-1]
		| .location == "wild" and (.value - 1000 | fabs) < 10)' --counter "$1" 1 2
}

@test "a counter finds the phase that did more, whatever the time" {
	check_faults page-faults
	aggregate_holds '.unit == "page-faults"' --counter page-faults 1 2
	aggregate_holds '.unit == "ns"' 1 2
	run -2 phasetrace aggregate --counter cpu 1 2
	[[ $output == *'1 counts page-faults, not cpu'* ]]
}

@test "so does a software event, on the path that instructions take" {
	need_perf
	check_faults perf-page-faults
}

@test "the cpu counter leaves out sleep" {
	build_touch_pages
	phasetrace run -q --counter cpu --repeat 2 ./touch_pages nap 0 400000
	aggregate_holds '.unit == "cpu" and .phases[0].max < 200e6 and .phases[0].min > 0' --counter cpu
}

@test "errors name their file" {
	profile 1.json a:0:1
	echo nonsense >junk
	run -2 "$SANITIZED" aggregate 1.json junk
	[[ $output == *junk* ]]
	run -2 "$SANITIZED" aggregate
	[[ $output == *phasetrace.data* ]]
	run -2 "$SANITIZED" aggregate --counter cpu 1.json
	[[ $output == *'1.json has no count of cpu'* ]]
	run -0 "$SANITIZED" aggregate 1.json
	[[ $output == *'One run cannot vary'* ]]
}

@test "names stay text" {
	profile 1.json '\u001b[2J%s\n:0:10' 'a\u202e:2:1'
	profile 2.json '\u001b[2J%s\n:0:20' 'b\u0007:2:1'
	run -0 "$SANITIZED" aggregate 1.json 2.json 1.json
	[[ $output == *'\x1b[2J%s'* && $output != *[$'\e\a']* && $output != *$'\xe2\x80\xae'* ]]
	aggregate_holds '.phases[0].name == "\u001b[2J%s\n"' 1.json 2.json
}
