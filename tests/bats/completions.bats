#!/usr/bin/env bats
# The completion scripts, in the real shells.
# shellcheck disable=SC2016 # the shells expand them

load ../lib/common
load ../lib/help

# Each prints what its shell offers at the end of a line, one word a line.
in_bash() {
	bash -c 'source <(phasetrace completions bash)
		read -ra COMP_WORDS <<<"${0//=/ = }"
		[[ $0 != *" " ]] || COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_phasetrace
		printf "%s\n" "${COMPREPLY[@]}"' "$1"
}

in_fish() {
	HOME=$BATS_FILE_TMPDIR fish --no-config -c \
		'phasetrace completions fish | source; complete -C $argv[1]' "$1" |
		cut -f1 | sed 's/^--.*=//'
}

in_zsh() {
	zsh -f "$ROOT/tests/lib/complete.zsh" "$BATS_FILE_TMPDIR" "$1"
}

# offers SHELL LINE WORD...
offers() {
	local offered word
	offered=$("in_$1" "phasetrace $2")
	for word in "${@:3}"; do
		grep -qxFe "$word" <<<"$offered" && continue
		echo "after '$2', $1 offers no $word but: $offered" >&2
		return 1
	done
}

# shellcheck disable=SC2046 # the lists are of words
completes() {
	local command
	touch trace.data
	offers "$1" '' $(subcommands)
	for command in $(subcommands); do
		offers "$1" "$command --" $(options_of "$command")
	done
	offers "$1" 'export --format ' html chrome
	offers "$1" 'export --format=h' html
	offers "$1" 'report tr' trace.data
	offers "$1" 'run -o tr' trace.data
	offers "$1" 'run --repeat 3 --role a=link phasetr' phasetrace
	offers "$1" 'run -q -- phasetr' phasetrace
	offers "$1" 'run cat tr' trace.data
	[[ $("in_$1" 'phasetrace run cat --') != *--warmup* ]]
}

@test "bash completes commands, options, values and the command to run" {
	completes bash
}

@test "zsh completes commands, options, values and the command to run" {
	need zsh
	completes zsh
}

@test "fish completes commands, options, values and the command to run" {
	need fish
	completes fish
}

@test "another shell is refused" {
	run -2 phasetrace completions csh
	[[ $output == *'bash, zsh and fish'* ]]
}
