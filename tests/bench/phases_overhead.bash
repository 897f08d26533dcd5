# phases_overhead COMPILER ARGUMENT...: the figure for one compile, against the
# same compile with no tracing at all.
phases_overhead() {
	if ! command -v "$1" >/dev/null; then
		echo "skip: $1 is not installed"
		return
	fi
	"$BUILD/bench/pairs" -n "${ROUNDS:-31}" "plain=${*@Q}" \
		"phases=phasetrace run -q --phases -- ${*@Q}" >pairs.tsv
	phasetrace report --json | jq -e '.phases != []' >/dev/null
	awk -F '\t' -v tool="$1" '
		$1 == "plain" { seconds = $2 }
		$1 == "phases" {
			printf "--phases on a %.1f s compile by %s\t%+.1f%% (%+.1f to %+.1f)\tat most 5%%\n",
				seconds, tool, ($3 - 1) * 100, ($4 - 1) * 100, ($5 - 1) * 100
		}' pairs.tsv
}
