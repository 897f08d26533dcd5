# For the tests of compilers' own profiles. Load it after common.bash.
# shellcheck disable=SC2034,SC2154 # PROFILES is for the tests; bats sets stderr

PROFILES=$ROOT/tests/fixtures/profiles

# sample_of PATH: sets `sample` to a published file that the project does not
# ship, or skips the test.
sample_of() {
	sample=$ROOT/../shared/samples/public/$1
	[[ -r $sample ]] || skip "the published sample $1 is not here"
}

# What the jq filters below may use, on a report or an export.
DEFINITIONS='def all_of(name): [.phases[] | select(.name == name)];
	def the(name): all_of(name) | if length == 1 then .[0] else error end;'

# totals_hold FILTER FILE... and phases_hold FILTER FILE...: of the report and
# of the export, which must come without a warning.
totals_hold() {
	quietly report --json "${@:2}" | holds "$DEFINITIONS $1"
}

phases_hold() {
	quietly export --format json "${@:2}" | holds "$DEFINITIONS $1"
}

# quietly ARGUMENT...: prints phasetrace's output, unless it fails or warns.
quietly() {
	local out=$BATS_TEST_TMPDIR/.out.$BASHPID
	phasetrace "$@" >"$out" 2>"$out.err" && [[ ! -s $out.err ]] && cat "$out" && return
	cat "$out.err" >&2
	return 1
}

# shows PATTERN ARGUMENT...: phasetrace prints that, however it wraps and pads.
shows() {
	local text
	text=$(phasetrace "${@:2}" | tr -s ' \n' ' ')
	[[ ${text,,} == *${1,,}* ]] && return
	printf 'expected: %s\nin: %s\n' "$1" "$text" >&2
	return 1
}

# refused PATTERN FILE: with status 2, in one line that begins with the file.
refused() {
	run -2 --separate-stderr "$SANITIZED" report "$2"
	[[ -z $output && $stderr == "phasetrace: $2: "*$1* && $stderr != *$'\n'* ]]
}

# skipped PATTERN FILE: the rest is read, with a warning about one line.
skipped() {
	run -0 --separate-stderr "$SANITIZED" report --json "$2"
	[[ $stderr == "phasetrace: warning: $2: "$1*'skipped that line' ]]
	holds '.phases | length > 0' <<<"$output"
}

# little SIZE NUMBER and big SIZE NUMBER: print its bytes.
little() {
	local i byte
	for ((i = 0; i < $1; i++)); do
		printf -v byte '\\x%02x' $(($2 >> 8 * i & 255))
		printf %b "$byte"
	done
}

big() {
	local i
	for ((i = $1 - 1; i >= 0; i--)); do
		little 1 $(($2 >> 8 * i))
	done
}

# The id of the string at this offset of self_profile's `table`.
string_id() {
	echo $((100000003 + 8 + $1))
}

# measured_event KIND LABEL START END
measured_event() {
	little 8 "$1" && little 8 "$2" && little 4 1
	little 4 "$3" && little 4 "$4" && little 2 $(($4 >> 32)) && little 2 $(($3 >> 32))
}

# self_profile METADATA_OFFSET: prints one in format 9, of the files `events`
# and `table`.
self_profile() {
	local kind=0 stream
	{ little 8 100000001 && little 8 $((8 + $1)); } >index
	printf MMPD && little 4 9
	for stream in MMES:events MMSD:table MMSI:index; do
		little 1 $((kind++)) && little 4 $((8 + $(wc -c <"${stream#*:}")))
		printf %s "${stream%:*}" && little 4 9 && cat "${stream#*:}"
	done
}

# eventlog_header TYPE:SIZE...
eventlog_header() {
	local entry
	printf hdrbhetb
	for entry; do
		printf 'etb\0' && big 2 "${entry%:*}" && big 2 "${entry#*:}"
		printf '\0\0\0\0\0\0\0\0ete\0'
	done
	printf hetehdredatb
}
