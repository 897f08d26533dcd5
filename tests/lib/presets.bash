# For the tests of --phases.
# shellcheck disable=SC2016,SC2034 # jq's variables, and one for the tests

SOURCES=$ROOT/tests/fixtures/presets

# in_copy NAME COMMAND...: runs it among copies of the sources, always at the
# same path, and leaves all that it wrote, temporary files included, in NAME.
in_copy() {
	local status=0
	cp -R "$SOURCES" work
	mkdir work/tmp
	(cd work && TMPDIR=$PWD/tmp "${@:2}" >stdout 2>stderr) || status=$?
	echo "$status" >work/status
	mv work "$1"
}

# traced_in_copy COMMAND...: the same, into traced/ and phasetrace.data.
traced_in_copy() {
	in_copy traced phasetrace run -q -o "$PWD/phasetrace.data" --phases \
		--granularity "${GRANULARITY:-500}" -- "$@"
}

# unchanged STATUS COMMAND...: it ends with STATUS, and --phases changes nothing
# that it writes. Leaves the trace in phasetrace.data.
unchanged() {
	rm -rf plain traced
	in_copy plain "${@:2}"
	traced_in_copy "${@:2}"
	cat plain/stderr
	[[ $(<plain/status) == "$1" ]] || return
	diff -r plain traced
}

# has_phases NAME...
has_phases() {
	local IFS=,
	phasetrace report --json |
		holds '($names | split(",")) - [.phases[].name] == []' --arg names "$*"
}

# notes TEXT: the report says so, however it wraps the line.
notes() {
	local report
	report=$(phasetrace report | tr -s ' \n' ' ')
	echo "$report"
	[[ $report == *"$1"* ]]
}

# same_events_as FILE: the root lists each event of that LLVM time trace, with
# its detail, as often as the file does, and nothing else.
same_events_as() {
	diff <(jq -r '.traceEvents[] | select(.ph | IN("X", "b")) |
			select(.name | startswith("Total ") | not) |
			"\(.name) \(.args.detail // "")"' "$1" | sort) \
		<(phasetrace export --format json | jq -r '.phases[] |
			select(.start_ns and .process == 0) | "\(.name) \(.args[0] // "")"' | sort)
}

# has_no_gaps: no preset stood aside, but for the parts that KNOWN_GAPS matches.
has_no_gaps() {
	phasetrace report --json | jq -c .notes | holds 'all(.[] | select(startswith("--phases"));
		$gaps != "" and test($gaps))' --arg gaps "${KNOWN_GAPS:-}"
}

# has_events_of FILE TOOL: TOOL has each event of that LLVM time trace as often
# as the file does.
has_events_of() {
	phasetrace export --format json | jq -c --arg tool "$2" --slurpfile own "$1" '
		.processes as $all | def counted: group_by(.) | map([.[0], length]);
		($own[0].traceEvents | map(select(.ph == "X" and (.name | test("^Total ") | not)) | .name) | counted) as $wanted |
		{ wanted: $wanted | length, missing: ($wanted -
			([.phases[] | select($all[.process].tool | endswith($tool)) | .name] | counted)) }' |
		holds '.wanted > 5 and .missing == []'
}
