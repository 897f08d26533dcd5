# Loaded by every bats file. Each test starts in an empty directory of its own.
# shellcheck disable=SC2034 # the variables are for the tests

bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
LIBRARY=$BUILD/libphasetrace.so
# The same command under ASan and UBSan, for reading files.
SANITIZED=$BUILD/sanitized/phasetrace
PATH=$BUILD:$PATH

# A test's own make must not join the one that runs the tests.
unset MAKEFLAGS MFLAGS MAKELEVEL "${!PHASETRACE_@}"

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# need PROGRAM...: skips the test unless all are installed.
need() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

need_perf() {
	"$BUILD/can_count" faults || skip 'perf_event_open is not allowed here'
}

# holds FILTER [JQ_OPTION...]: fails, showing the input, unless the jq filter is
# true of the JSON on stdin.
holds() {
	local json
	json=$(cat)
	[[ -n $json ]] && jq -e "${@:2}" "$1" <<<"$json" >/dev/null && return
	printf 'does not hold: %s\nin: %.4000s\n' "$1" "$json" >&2
	return 1
}

# lacks GREP_ARGUMENT...: fails if a line on stdin matches. It also fails if
# there is no text, since then the command before it has failed.
lacks() {
	local text status=0
	text=$(cat)
	grep "$@" <<<"$text" >&2 || status=$?
	[[ -n $text && $status == 1 ]]
}

# report_holds FILTER [FILE...] and export_holds FILTER [FILE...]
report_holds() {
	phasetrace report --json "${@:2}" | holds "$1"
}

export_holds() {
	phasetrace export --format json "${@:2}" | holds "$1"
}

write_hello() {
	printf '#include <stdio.h>\nint main(void) { puts("hello"); }\n' >hello.c
}
