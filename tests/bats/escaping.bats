#!/usr/bin/env bats
# Names from a build stay text in every output of every command.
# shellcheck disable=SC2016 # for jq and the inner shell

load ../lib/common
load ../lib/export

NAMES=('<img src=x onerror=alert(1)>' '</script><!--' '=1+1' $'\e[41m\e]0;title\a' $'line\nINJECTED\r'
	$'\xff\xc3(\xed\xa0\x80' $'\xc2\x9b41m\xe2\x80\xae' 'a"b,c;d|e\ 12')

# Each name is a directory, a source, a program, a thread, a phase and an argument.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	build_staged staged
	for name in "${NAMES[@]}"; do
		mkdir -p "./$name"
		cp staged "./$name/${name##*/}"
		echo 'int x;' >"./$name.c"
	done
	export TRACE=$PWD/$'\e[41m\xff.data' BEFORE=$PWD/before.data
	phasetrace run -q --repeat 2 -o "$BEFORE" -- true
	phasetrace run --repeat 2 --marker $'absent\e[41m\xff' -o "$TRACE" -- bash -c '
		for name; do
			"./$name/${name##*/}" "$name" "$name" cc -shared "$name.c" -o "$name.so" &
		done
		wait
		cd "./$4" && ! cc -c "$4$5.c" 2>/dev/null' - "${NAMES[@]}" 2>summary
}

# inert FILE: it is UTF-8 without controls, and no name began a line.
inert() {
	[[ -s $1 ]]
	iconv -f UTF-8 -t UTF-16 "$1" >/dev/null
	run ! env LC_ALL=C grep -aoP '.{0,40}([\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]|\xe2\x80\xae|^INJECTED)' "$1"
}

# prints_escaped ARGUMENT...
prints_escaped() {
	echo "phasetrace $*" | cat -v
	"$SANITIZED" "$@" >out 2>&1
	inert out
}

@test "the summaries of run and of the library" {
	inert "$BATS_FILE_TMPDIR/summary"
	cp "$BATS_FILE_TMPDIR/${NAMES[3]}.c" .
	TMPDIR=$PWD LD_PRELOAD=$LIBRARY cc -c "${NAMES[3]}.c" 2>summary
	inert summary
}

@test "every view of every command" {
	local flags
	prints_escaped report "$TRACE"
	flags=$(phasetrace report --help | sed -n 's/^ *\(--[a-z-]*\)\(  .*\)\{0,1\}$/\1/p' | grep -v help)
	[[ $flags == *--tree* ]]
	for view in $flags --by={role,tool,unit,phase,thread}; do
		prints_escaped report --top 100 "$view" "$TRACE"
	done
	prints_escaped aggregate --top 100 "$TRACE"
	prints_escaped diff "$BEFORE" "$TRACE"
	prints_escaped simulate "$TRACE"
	for format in json chrome html csv folded otlp; do
		prints_escaped export --format "$format" "$TRACE"
		prints_escaped export --format "$format" --redact "$TRACE"
	done
}

@test "every JSON output is valid, and keeps the names that are UTF-8" {
	for command in 'report --json' 'aggregate --json' 'simulate --json' "diff --json $BEFORE" 'export --format chrome'; do
		# shellcheck disable=SC2086 # several words
		prints_escaped $command "$TRACE"
		holds 'type == "object"' <out
	done
	for name in "${NAMES[@]:0:5}" "${NAMES[@]:6}"; do
		phasetrace export --format json "$TRACE" |
			holds 'any(.processes[].argv[]; . == $name) and any(.phases[].args[]; . == $name)' --arg name "$name"
	done
}

@test "error messages" {
	local name=$'\e[41m\xff\nINJECTED'
	echo nonsense >"$name"
	for command in report aggregate simulate markers 'export --format json' "export $TRACE -o" 'report --by' ''; do
		# shellcheck disable=SC2086 # several words
		run ! bash -c '"$@" 2>message' - "$SANITIZED" $command "$name"
		inert message
	done
	run -127 bash -c 'phasetrace run -- "$0" 2>message' "$name"
	inert message
}

@test "csv: each row is one line, and no cell is a formula" {
	need sqlite3
	phasetrace export -o names.csv "$TRACE"
	[[ $(sql names.csv 'select count(*) + 1 from t') == "$(wc -l <names.csv)" ]]
	sqlite3 -json :memory: '.import --csv names.csv t' 'select * from t' |
		holds 'all(.[][]; test("^ *[-=+@]") | not) and any(.name == "\u0027=1+1") and any(.name == $name)' \
			--arg name "${NAMES[7]}"
}

@test "folded: no name splits a frame or passes for a count" {
	phasetrace export -o names.folded "$TRACE"
	run ! grep -Ev '^bash(;[^;]+)* [0-9]+$' names.folded
	run ! grep -E 'c;d| 12 [0-9]+$' names.folded
	grep -q ';parse ' names.folded
}

@test "diff --markdown: no name is markup" {
	prints_escaped diff --markdown "$BEFORE" "$TRACE"
	grep -q img out
	sed 's/`[^`]*`//g' out | lacks -E '(^|[^\\])<(img|/script|!--)'
}

@test "html: the browser shows the names as text" {
	need_browser
	phasetrace export -o names.html "$TRACE"
	node "$ROOT/tests/browser/names.test.js" names.html
}
