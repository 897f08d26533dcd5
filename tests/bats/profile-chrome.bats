#!/usr/bin/env bats
# Chrome traces whose events are out of order, cross each other or repeat.

load ../lib/common
load ../lib/profiles

# events 'PH TS NAME [DUR [CATEGORY]]'...: prints a trace of one thread.
events() {
	printf '%s\n' "$@" | jq -Rn '[inputs / " " | { ph: .[0], ts: (.[1] | tonumber),
		name: .[2], dur: (.[3] // 0 | tonumber), cat: (.[4:] | join(" ")), pid: 1, tid: 1, id: 0 }]'
}

@test "a header that ends inside a declaration: self times add up" {
	events 'b 2000 Source' 'e 60000 Source' 'b 20000 Source' 'e 30000 Source' \
		'X 10000 Parse 70000' 'X 1000 Frontend 89000' 'X 0 Compile 100000' >unit.json
	totals_hold '([.phases[].self_ns] | add) == 100e6 and
		(the("Source") | [.count, .total_ns, .self_ns]) == [2, 58e6, 18e6] and
		(the("Parse") | [.total_ns, .self_ns]) == [70e6, 60e6]' unit.json
}

@test "headers that begin inside a declaration, in one microsecond" {
	events 'X 1000 Parse 9000' 'b 9000 Source' 'e 20000 Source' 'b 9000 Source' 'e 50000 Source' \
		'X 0 Compile 100000' >unit.json
	totals_hold '([.phases[].self_ns] | add) == 100e6 and the("Source").total_ns == 41e6' unit.json
}

@test "beginnings and ends pair up by time, in any order" {
	local order
	events 'B 0 outer' 'B 2000 inner' 'E 4000 inner' 'B 4000 next' 'E 5000 next' 'E 9000 outer' >sorted
	for order in . reverse 'sort_by(.ph)' 'sort_by(.name)' 'map(.ph |= ascii_downcase) | reverse' \
		'map(select(.ph == "E") |= del(.name)) | [.[5, 1, 2, 0, 4, 3]]'; do
		jq "$order" sorted >trace.json
		totals_hold '([.phases[] | [.name, .total_ns]] | sort) ==
			[["inner", 2e6], ["next", 1e6], ["outer", 9e6]]' trace.json
	done
}

@test "Bazel: an action counts once, and a collection is GC time" {
	events 'X 0 Making 5000000 action processing' 'X 1000000 minor 30000 gc notification' \
		'X 0 action 5000000 critical path component' >profile.json
	totals_hold '[.phases[].name] == ["Making"] and .gc_ns == 30e6' profile.json
}
