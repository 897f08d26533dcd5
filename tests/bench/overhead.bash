# Times a command untraced and under each tracer, side by side.

declare -A GOALS=()
# The heavy ones cost so much that a few rounds show it.
LIGHT_TRACERS=('empty preload' library run 'run --phases')
HEAVY_TRACERS=(strace Bear)
TRACERS=("${LIGHT_TRACERS[@]}" "${HEAVY_TRACERS[@]}")
# What the others are divided by, and any more options for pairs.
BASELINE=untraced
PAIRS_OPTIONS=()

# prefix_of TRACER: prints the words that put a command under it.
prefix_of() {
	case $1 in
	untraced) ;;
	'empty preload') echo "LD_PRELOAD=$PWD/empty.so" ;;
	library) echo "LD_PRELOAD=$BUILD/libphasetrace.so PHASETRACE_OUTPUT=$PWD/library.data" ;;
	'library with summary') echo "LD_PRELOAD=$BUILD/libphasetrace.so TMPDIR=$PWD" ;;
	run*) echo "phasetrace $1 -o $PWD/run.data --" ;;
	strace) command -v strace >/dev/null && echo "strace -f --seccomp-bpf -e trace=process -o $PWD/strace.log" ;;
	Bear) command -v bear >/dev/null && echo "bear --output $PWD/bear.json --" ;;
	esac
}

# overhead TITLE ROUNDS PREPARE COMMAND: one line for each of TRACERS, with its
# goal from GOALS. The variable ROUNDS overrides the argument.
overhead() {
	local tracer prefix commands goals=

	commands=("$BASELINE=$(prefix_of "$BASELINE") $4")
	echo >empty.c
	cc -shared -fPIC -o empty.so empty.c
	for tracer in "${TRACERS[@]}"; do
		if prefix=$(prefix_of "$tracer"); then
			commands+=("$tracer=$prefix $4")
			goals+=$tracer=${GOALS[$tracer]:+at most ${GOALS[$tracer]}}:
		fi
	done

	"$BUILD/bench/pairs" "${PAIRS_OPTIONS[@]}" -n "${ROUNDS:-$2}" ${3:+-p "$3"} "${commands[@]}" |
		awk -F '\t' -v title="$1" -v goals="$goals" '
			BEGIN { for (i = split(goals, part, /[=:]/) - 2; i > 0; i -= 2) goal[part[i]] = part[i + 1] }
			NR == 1 { printf "%s, %s\t%.3f s\n", title, $1, $2; next }
			{ printf "  %s\t%.3f (%.3f to %.3f)\t%s\n", $1, $3, $4, $5, goal[$1] }'
}

# cost_added_up GOAL COMMAND: a hundredth is below the noise of most machines, so
# this adds up the CPU time of the launcher and of the library in each process.
cost_added_up() {
	local each TIMEFORMAT='%3U %3S'

	{ time phasetrace run -- sh -c "$2" >/dev/null 2>&1; } 2>total
	printf '/bin/true\n%.0s' {1..300} >storm.sh
	each=$("$BUILD/bench/pairs" -c -n "${ROUNDS:-21}" 'untraced=sh storm.sh' "library=$(prefix_of library) sh storm.sh" |
		awk -F '\t' 'NR == 1 { each = $2 / 300 } NR == 2 { print each * ($3 - 1) }')
	phasetrace report --json | jq -r --arg goal "$1" --argjson each "$each" --argjson total "$(awk '{ print $1 + $2 }' total)" '
		(.cpu_ns / 1e9) as $build | def share: . / $build * 1e4 | round / 1e2;
		($total - $build) as $launcher | (.coverage.processes * $each) as $library
		| "  run, added up\t\($launcher + $library | share)% of the CPU time\tat most \($goal)",
		  "    of which the launcher\t\($launcher | share)%"'
}
