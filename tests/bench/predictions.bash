# Holds `simulate` and the peak against a real build.

# print_error MEASURE FIGURE TRUTH [GOAL_PERCENT]
print_error() {
	awk -v measure="$1" -v figure="$2" -v truth="$3" -v goal="${4:+within $4%}" \
		'BEGIN { printf "%s\t%+.1f%%\t%s\n", measure, 100 * (figure / truth - 1), goal }'
}

median() {
	sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# predictions TITLE OUTPUT_DIR COMMAND...: the command must take -j. Traced
# and untraced builds take turns, so that a machine's drift falls on both.
predictions() {
	local title=$1 output=$2 round started peak
	shift 2

	for ((round = 0; round < ${ROUNDS:-3}; round++)); do
		rm -rf "$output"
		phasetrace run -q -o serial "$@" -j1
		phasetrace simulate --json --jobs 2 serial >>predicted

		rm -rf "$output"
		started=$(date +%s%N)
		"$@" -j2
		echo $(($(date +%s%N) - started)) >>measured
	done
	printf '%s, -j2\t%.1f s\n' "$title" "$(median <measured)e-9"
	print_error '  its time, predicted from -j1' \
		"$(jq .wall_ns predicted | median)" "$(median <measured)" 15

	# The other sampler's own memory would count if it were traced.
	cc -O2 -D_GNU_SOURCE -o peak "$ROOT/tests/bench/programs/peak.c"
	rm -rf "$output"
	./peak other "$@" -j2
	peak=$(<other)
	rm -rf "$output"
	phasetrace run -q -o sampled "$@" -j2
	rm -rf "$output"
	PHASETRACE_OUTPUT=$PWD/estimated LD_PRELOAD=$BUILD/libphasetrace.so "$@" -j2

	printf '  its peak, by an independent sampler\t%.0f MB\n' "${peak}e-6"
	print_error '    under run' "$(phasetrace report --json sampled | jq .memory.peak_bytes)" "$peak" 15
	print_error '    estimated, with the library alone' \
		"$(phasetrace report --json estimated | jq .memory.peak_bytes)" "$peak"
	print_error '    predicted from -j1' "$(jq .peak_bytes predicted | median)" "$peak"
}
