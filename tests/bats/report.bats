# The forms of `phasetrace report`, its warnings and its errors.
# shellcheck disable=SC2016,SC2154 # jq's variables; `run` sets stderr

load ../lib/common
load ../lib/toolchains

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	write_sources
	trace gcc hello.c a.c b.c -o app
	export TRACE=$PWD/phasetrace.data
}

# on_terminal COMMAND
on_terminal() {
	script -qec "stty cols 80; $1" /dev/null | tr -d '\r'
}

@test "the first screen leads with the answer" {
	run -0 "$SANITIZED" report "$TRACE"
	[[ ${lines[0]} == 'gcc hello.c'*'exit 0   wall '*'cpu '*'9 processes' ]]
	[[ ${lines[1]} == 'Linker wait '*'% of wall): '*' ld.bfd'* ]]
	[[ ${lines[2]} == 'Assembler wait '* ]]
	grep -qE '^compile +3 ' <<<"$output"
	grep -qE '^app +ld.bfd +link .* MB +gcc +[0-9.]+ MB$' <<<"$output"
	grep -q '^Coverage: ' <<<"$output"
}

@test "bars and colour are for terminals, and NO_COLOR leaves the bars" {
	need script
	export LC_ALL=C TERM=xterm
	unset NO_COLOR
	run -0 phasetrace report --by role "$TRACE"
	[[ $output != *[$'\e#']* ]]
	run -0 on_terminal "phasetrace report --by role '$TRACE'"
	[[ $output == *$'\e[36m####'* ]]
	NO_COLOR=1 run -0 on_terminal "phasetrace report --by role '$TRACE'"
	[[ $output == *'####'* && $output != *$'\e'* ]]
}

@test "--by lists roles, tools or units, and --top cuts the list" {
	names() { "$SANITIZED" report "$@" "$TRACE" | awk 'NR > 1 { print $1 }' | LC_ALL=C sort | xargs; }
	[[ $(names --by role) == 'assemble compile driver link' ]]
	[[ $(names --by tool) == 'as cc1 collect2 gcc ld.bfd' ]]
	[[ $(names --by unit) == 'a.c app b.c hello.c' ]]
	run -0 phasetrace report --by tool --top 2 "$TRACE"
	((${#lines[@]} == 4))
	[[ ${lines[3]} == 'and 3 more'* ]]
}

@test "--top sets the length of the slowest, and leaves the JSON whole" {
	[[ $(phasetrace report --top 2 "$TRACE" | sed -n '/^SLOWEST/,/^$/p' | grep -c MB) == 2 ]]
	cmp <(phasetrace report --json --top 1 "$TRACE") <(phasetrace report --json "$TRACE")
}

@test "--tree puts each process under its parent" {
	diff - <("$SANITIZED" report --tree "$TRACE" | cut -c 48-) <<-'END'
		PROCESS
		gcc app
		  cc1 hello.c
		  as hello.c
		  cc1 a.c
		  as a.c
		  cc1 b.c
		  as b.c
		  collect2 app
		    ld.bfd app
	END
}

@test "the JSON has its promised keys, and its page documents every key" {
	local key
	for key in $(phasetrace report --json --by unit "$TRACE" | jq -r '[paths[] | strings] | unique[]'); do
		grep -qF "\`$key\`" "$ROOT/docs/json.md" || { echo "$key is undocumented" && false; }
	done
	report_holds '["schema", "runs", "wall_ns", "cpu_ns", "linker_wait_ns", "linking_ns",
		"assembler_wait_ns", "gc_ns", "roles", "tools", "links", "phases", "threads",
		"markers", "memory", "critical_path", "coverage"] - keys == []' "$TRACE"
}

@test "--role gives a tool of one's own a role and a unit" {
	write_script tools/mycc true
	write_script tools/myld true
	trace sh -c 'tools/mycc main.x -o main.o; tools/myld main.o -o prog'
	report_holds '.links == []'
	phasetrace report --json --by unit --role 'my*=compile' --role myld=link | holds '
		([.roles[].role] | sort) == ["compile", "link", "shell"]
		and ([.units[].unit] | sort) == ["main.x", "prog"] and .links[0].linker == "myld"'
	run -2 phasetrace report --role mycc=compiler
	[[ $output == *"'compiler' is not one of the roles"* ]]
}

@test "on a pipe a long name stays whole, and does not pad the other rows" {
	local long
	long=$(printf 'x%.0s' {1..200})
	write_script "$long" true
	trace sh -c "./$long; true"
	run -0 phasetrace report --by tool
	grep -q "^$long  " <<<"$output"
	grep -qE '^dash {1,70}1 ' <<<"$output"
}

@test "a failed build names what failed" {
	echo 'int broken(' >broken.c
	run -2 trace make broken.o
	phasetrace report | grep -qx 'Failed (exit 1): cc1 broken.c'
}

@test "a client of a server is a warning, unless it only gave its version" {
	local client
	for client in sccache gradle bazel distcc; do
		write_script "bin/$client" true
		trace "bin/$client" build
		phasetrace report | grep -q "^Warning: $client .* outside the traced process tree"
		report_holds "any(.notes[]; contains(\"$client\"))"
		trace "bin/$client" --version
		report_holds '.notes == []'
	done
}

@test "where a link may be out of sight, linker wait is unknown" {
	write_script bin/bazel true
	write_script bin/zig true
	trace bin/bazel build
	report_holds '.linker_wait_ns == null'
	trace bin/zig build-exe main.zig
	report_holds '.linker_wait_ns == null and any(.notes[]; contains("in-process"))'
	phasetrace report | grep -q '^Linker wait is unknown'
	trace bin/zig build-obj main.zig
	report_holds '.linker_wait_ns == 0 and .notes == []'
}

@test "a missing, empty, foreign or newer file is an error that names it" {
	refused() {
		run -2 --separate-stderr "$SANITIZED" report "$1"
		[[ -z $output && $stderr == *"$1"*"$2"* ]]
	}
	: >empty
	echo 'int main;' >foreign
	refused missing 'No such file'
	refused empty 'empty'
	refused foreign 'not a'
	LC_ALL=C sed 's/\xf7pt\x01/\xf7pt\x7f/g' "$TRACE" >future
	refused future 'is newer'
}

@test "the summary's last line can be pasted into a shell" {
	run -0 phasetrace run -o "it's a trace" -- true
	eval "${lines[-1]#More: }" | grep -q '^true '
}
