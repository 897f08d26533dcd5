# Times a command untraced and under each tracer, side by side.

declare -A GOALS=()
# The heavy ones cost so much that a few rounds show it.
LIGHT_TRACERS=('empty preload' library run 'run --phases')
HEAVY_TRACERS=(strace Bear)
TRACERS=("${LIGHT_TRACERS[@]}" "${HEAVY_TRACERS[@]}")

# prefix_of TRACER: prints the words that put a command under it.
prefix_of() {
	case $1 in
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
	local tracer prefix commands=("untraced=$4") goals=

	echo >empty.c
	cc -shared -fPIC -o empty.so empty.c
	for tracer in "${TRACERS[@]}"; do
		if prefix=$(prefix_of "$tracer"); then
			commands+=("$tracer=$prefix $4")
			goals+=$tracer=${GOALS[$tracer]:+at most ${GOALS[$tracer]}}:
		fi
	done

	"$BUILD/bench/pairs" -n "${ROUNDS:-$2}" ${3:+-p "$3"} "${commands[@]}" |
		awk -F '\t' -v title="$1" -v goals="$goals" '
			BEGIN { for (i = split(goals, part, /[=:]/) - 2; i > 0; i -= 2) goal[part[i]] = part[i + 1] }
			NR == 1 { printf "%s, untraced\t%.3f s\n", title, $2; next }
			{ printf "  %s\t%.3f (%.3f to %.3f)\t%s\n", $1, $3, $4, $5, goal[$1] }'
}
