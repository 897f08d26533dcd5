#!/usr/bin/env bats
# export --format otlp.
# shellcheck disable=SC2016 # jq and the traced shells expand them

load ../lib/common
load ../lib/export

TRACE_ID=4bf92f3577b34da6a3ce929d0e0e4736
SPAN_ID=00f067aa0ba902b7

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export TRACE=$PWD/project.data
	unset TRACEPARENT OTEL_SERVICE_NAME
	record_project "$TRACE"
}

# spans ARGUMENT...: prints all spans as one list, each with its attributes in `a`.
spans() {
	"$SANITIZED" export --format otlp "$@" | jq -s '[.[].resourceSpans[].scopeSpans[].spans[]
		| .a = (.attributes | map({key, value: first(.value[])}) | from_entries)]'
}

# The parents that are not among the spans.
OUTSIDE='(map(.parentSpanId) - map(.spanId))'

@test "there is a span for each process and timed phase, in one tree" {
	for options in '' '--min-duration 2ms'; do
		# shellcheck disable=SC2086 # several words
		phasetrace export $options -o model.json "$TRACE"
		# shellcheck disable=SC2086
		spans $options "$TRACE" | holds '$model[0] as $model
			| (map(.spanId) | unique | length) == length and (map(.traceId) | unique | length) == 1
			and '"$OUTSIDE"' == [null]
			and map(select(.a["process.pid"]) | [.name, (.a["process.command_args"].values | map(.stringValue))])
				== ($model.processes | map([.tool, .argv]))
			and map(.a["phasetrace.phase"] | values) == ($model.phases | map(select(.start_ns).name))
			and any(.a["phasetrace.phase"])' --slurpfile model model.json
	done
}

@test "spans are dated by the real clock, and the same in every export" {
	before=$(date +%s)
	phasetrace run -q sleep 0.1
	spans | holds '.[0] | [.startTimeUnixNano, .endTimeUnixNano | tonumber / 1e9]
		| .[0] >= $before and .[1] - .[0] >= 0.1 and .[1] <= now' --argjson before "$before"
	cmp <(spans) <(spans)
}

@test "two shards with one TRACEPARENT give one tree" {
	for shard in a b; do
		TRACEPARENT=00-$TRACE_ID-$SPAN_ID-01 phasetrace run -q -o $shard -- sh -c 'echo "$TRACEPARENT"; /bin/true' >seen
		grep -qx "00-$TRACE_ID-$SPAN_ID-01" seen
	done
	for redact in '' --redact; do
		spans $redact a b | holds "(map(.spanId) | unique | length) == length and length >= 4
			and all(.traceId == \"$TRACE_ID\") and $OUTSIDE == [\"$SPAN_ID\", \"$SPAN_ID\"]"
	done
}

@test "a TRACEPARENT that is not valid is neither stored nor used" {
	for value in secret "ff-$TRACE_ID-$SPAN_ID-01" "00-${TRACE_ID//?/0}-$SPAN_ID-01" \
		"00-$TRACE_ID-${SPAN_ID//?/0}-01" "00-${TRACE_ID^^}-$SPAN_ID-01" "00-$TRACE_ID-$SPAN_ID-01-x" "00-$TRACE_ID-$SPAN_ID"; do
		TRACEPARENT=$value phasetrace run -q true
		spans | holds "$OUTSIDE == [null] and all(.traceId != \"$TRACE_ID\")"
		run -1 grep -a secret phasetrace.data
	done
	TRACEPARENT=01-$TRACE_ID-$SPAN_ID-01-later phasetrace run -q true
	spans | holds "$OUTSIDE == [\"$SPAN_ID\"]"
}

@test "a bad exit is an error, and only the build's failure is marked as one" {
	printf 'all:\n\t-perl -e "exit 3"\n\tperl -e "exit 4"\n' >Makefile
	need perl
	run -2 phasetrace run -q make
	spans | holds 'map(select(.a["process.executable.name"] | startswith("perl"))
		| [.status.code, .a["process.exit.code"], .a["error.type"], .a["phasetrace.failure"]])
		== [[2, "3", "exit 3", null], [2, "4", "exit 4", true]]'
}

@test "lines stay under 4 MiB, whatever the arguments" {
	phasetrace run -q -- bash -c 'word=$(head -c 4000 /dev/zero | tr "\0" "\1")
		for _ in {1..40}; do /bin/true $(printf "$word %.0s" {1..100}); done'
	phasetrace export -o long.otlp.json
	LC_ALL=C awk 'length >= 4 * 2 ^ 20 { exit 1 } END { if (NR < 2) exit 1 }' long.otlp.json
	spans | holds 'map(select(.name == "true").a["process.command_args"].values[-1].stringValue)
		| length == 40 and all(. == "...")'
}

@test "OpenTelemetry's own classes decode the export" {
	need_node_modules
	phasetrace export -o build.otlp.json "$TRACE"
	TRACEPARENT=00-$TRACE_ID-$SPAN_ID-01 run -1 phasetrace run -q sh -c 'false "$0"' $'\xff<\n'
	phasetrace export -o failed.otlp.json
	phasetrace export -o profile.otlp.json "$ROOT/tests/fixtures/profiles/chrome/pairs.json" 2>warning
	grep -q 'dated now' warning
	node "$ROOT/tests/browser/otlp.test.js" ./*.otlp.json
}
