# Random dependency graphs for make and ninja, whose commands name no files.

# random_graph SEED STEPS MILLISECONDS: writes Makefile, build.ninja and the file
# `graph`, which has a line for each target: NAME MILLISECONDS [NEEDED_NAME...].
# A target of 0 ms is phony. Many commands are the same.
random_graph() {
	awk -v seed="$1" -v steps="$2" -v ms="$3" '
		function below(bound) {
			seed = (seed * 48271 + 11) % 2147483647
			return int(seed / 64) % bound
		}
		BEGIN {
			print ".PHONY: all\nall:" >"Makefile"
			print "rule nap\n  command = sleep $seconds" >"build.ninja"
			for (i = 1; i <= steps; i++) {
				time = i > 3 && below(4) == 0 ? 0 : ms * (1 + below(6)) / 3
				inputs = after = ""
				split("", taken)
				for (left = i > 3 ? below(4) : 0; left > 0; left--) {
					j = 1 + below(i - 1)
					if (taken[j]++)
						continue
					if (below(3))
						inputs = inputs " t" j
					else
						after = after " t" j
				}
				print "t" i, time inputs after >"graph"
				printf "all: t%d\nt%d:%s |%s\n", i, i, inputs, after >"Makefile"
				if (time)
					printf "\t@sleep %.3f\n", time / 1000 >"Makefile"
				else
					print ".PHONY: t" i >"Makefile"
				printf "build t%d: %s%s ||%s\n  seconds = %.3f\n", i, time ? "nap" : "phony",
					inputs, after, time / 1000 >"build.ninja"
			}
		}'
}

# A jq function: from a map of each name to the names that it needs, makes a map
# of each of $jobs to all the jobs that it waits for.
# shellcheck disable=SC2016 # for jq
CLOSURE='def closure($jobs): . as $needs | [$jobs[] | { key: ., value: (
	reduce $needs[] as $_ ($needs[.]; . + [$needs[.[]][]] | unique) | map(select(IN($jobs[])))) }] | from_entries;'

# declared_closure: that map for the file `graph`.
declared_closure() {
	jq -RnSc "$CLOSURE"' [inputs | split(" ")] as $lines
		| $lines | map({ key: .[0], value: .[2:] }) | from_entries
		| closure([$lines[] | select(.[1] != "0")[0]])' graph
}

# traced_closure TRACE: the same map for the steps of a trace.
traced_closure() {
	phasetrace export --format json "$1" | jq -Sc "$CLOSURE"' .steps as $steps
		| def name: $steps[.] | .target // "#\(.id)";
		$steps | map({ key: (.id | name), value: [.needs[] | name] }) | from_entries
		| closure([$steps[] | select(.process).id | name])'
}

# path_shortfall TRACE: by how many milliseconds the longest chain in `graph`,
# with the times that its steps really took, exceeds the trace's critical path.
path_shortfall() {
	local found
	found=$(phasetrace report --json "$1" | jq '[.critical_path[].wall_ns] | add')
	phasetrace export --format json "$1" | jq -r '.steps[] | select(.process) | "\(.target) \(.wall_ns)"' |
		awk -v found="$found" 'NR == FNR { ns[$1] = $2; next }
			{
				for (i = 3; i <= NF; i++)
					if (total[$i] > total[$1])
						total[$1] = total[$i]
				total[$1] += ns[$1]
				if (total[$1] > longest)
					longest = total[$1]
			}
			END { printf "%d\n", (longest - found) / 1e6 }' - graph
}
