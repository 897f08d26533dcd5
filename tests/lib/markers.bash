# For the tests of markers, phasetrace.h and counters.
# shellcheck disable=SC2016,SC2034 # jq's variables, and one for the tests

PROGRAMS=$ROOT/tests/programs/markers

# build_flows: builds it once for a whole file, from setup_file.
build_flows() {
	export FLOWS=$BATS_FILE_TMPDIR/flows
	cc -O1 -D_GNU_SOURCE -pthread -Wl,-z,now -o "$FLOWS" "$PROGRAMS/flows.c"
}

# same_with MARKERS COMMAND...: the markers change neither its output, which is
# left in `traced`, nor its status.
same_with() {
	"${@:2}" >plain 2>&1 || echo "status $?" >>plain
	phasetrace run -q --marker "$1" -- "${@:2}" >traced 2>&1 ||
		echo "status $?" >>traced
	diff plain traced
}

# calls_are COUNT...: of each marker.
calls_are() {
	local IFS=,
	report_holds "[.markers[].calls] == [$*]"
}

# phase_holds NAME FILTER: of the totals of that name.
phase_holds() {
	report_holds "[.phases[] | select(.name == \"$1\") | $2] == [true]"
}

# ended_early: every phase was over before the last 300 ms of the run, in which
# the program only sleeps.
ended_early() {
	export_holds '(.processes[0] | .start_ns + .wall_ns - 3e8) as $asleep |
		[.phases[] | select(.start_ns) | .start_ns + .wall_ns] |
		length > 0 and max <= $asleep'
}
