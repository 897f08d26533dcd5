#!/usr/bin/env bats
# The summary, `report`, its JSON and the HTML page give the same answers.

load ../lib/common

TRACES=("$ROOT"/tests/golden/traces/* "$ROOT"/tests/fixtures/traces/v1-{library,managed}.data)

# The page's data, with the keys of `report --json`.
page_json() {
	phasetrace export --format html "$1" | grep '^{"' | jq -c '.strings as $strings | {
		wall_ns: .run.wall, cpu_ns: .seen.cpu, gc_ns: .run.gc, runs: .run.runs,
		linker_wait_ns: .seen.linkerWait, linking_ns: .seen.linking,
		processes: .seen.processes, peak_bytes: .memory.peak,
		path: [.path[] | [$strings[.[1]], .[4]]],
		findings: [$strings[.findings[].text]]}'
}

report_json() {
	phasetrace report --json "$1" | jq -c '{
		wall_ns, cpu_ns, gc_ns, runs, linker_wait_ns, linking_ns,
		processes: .coverage.processes, peak_bytes: .memory.peak_bytes,
		path: [.critical_path[] | [.unit, .wall_ns]], findings}'
}

# shows TEXT JSON LABEL KEY: the time after LABEL is KEY, to the digits shown.
shows() {
	jq -e --arg text "$1" --arg before "$3" --arg key "$4" '
		[$text | capture($before + " (?<number>[0-9]+\\.?(?<decimals>[0-9]*)) (?<unit>m?s)")][0] as $shown
		| if (.[$key] // 0) == 0 then $shown == null else
			{s: 1e9, ms: 1e6}[$shown.unit] as $ns
			| (.[$key] / $ns - ($shown.number | tonumber) | fabs)
				<= 0.501 / pow(10; $shown.decimals | length)
		end' <<<"$2"
}

@test "the page holds the numbers and findings of report --json" {
	for trace in "${TRACES[@]}"; do
		page=$(page_json "$trace")
		[[ $page == '{"wall_ns":'[1-9]* ]]
		diff <(echo "$page") <(report_json "$trace")
	done
}

@test "the summary and the first screen show the numbers of report --json" {
	local findings=0
	for trace in "${TRACES[@]}"; do
		json=$(report_json "$trace")
		for command in summary report; do
			text=$(phasetrace "$command" "$trace" | tr '\n' ' ')
			shows "$text" "$json" '   wall' wall_ns
			shows "$text" "$json" '   cpu' cpu_ns
			shows "$text" "$json" 'Linker wait' linker_wait_ns
			[[ $text == *"   $(jq .processes <<<"$json") process"* ]]
			[[ $text == *"$(jq -r '.findings[0] // ""' <<<"$json")"* ]]
		done
		findings=$((findings + $(jq '.findings | length' <<<"$json")))
	done
	((findings > 0))
}
