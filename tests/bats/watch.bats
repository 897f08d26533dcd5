#!/usr/bin/env bats
# `phasetrace watch`, beside a build whose last step waits for the test.
# shellcheck disable=SC2016,SC2154 # sh expands them; bats sets stderr

load ../lib/common
load ../lib/launch

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	write_hello
	printf 'until [ -e go ]; do : >waiting; sleep 0.1; done\n' >gate.sh
	printf 'all: a b\n\tsh gate.sh "$$WORD"\na b:\n\tcc -c hello.c -o $@.o\n\ttrue\n' >Makefile
}

teardown() {
	touch go
	[[ ! -S tmux ]] || tmux -S tmux kill-server || true
	[[ -z ${build-} ]] || wait "$build" || true
}

start_build() {
	rm -f go waiting
	phasetrace run -q "$@" -- make -s 3>&- &
	build=$!
	eventually test -e waiting
}

pane_has() {
	tmux -S tmux capture-pane -p | grep -qE "$1"
}

pane_is() {
	[[ $(tmux -S tmux display -p '#{alternate_on} #{cursor_flag}') == "$1" ]]
}

@test "in a terminal, it survives a resize, leaves on Ctrl-C, and ends with the summary" {
	need tmux
	WORD=$(printf 'w%.0s' {1..50}) start_build
	tmux -S tmux -f /dev/null new -d -x 120 -y 30 sh 3>&-
	tmux -S tmux send 'stty -g >before; phasetrace watch' Enter
	eventually pane_has 'gate.sh w{50} '
	pane_is '1 0'
	tmux -S tmux resize-window -x 60 -y 30
	eventually pane_has '\.\.\..* [kM]B'
	tmux -S tmux send C-c
	eventually pane_is '0 1'
	tmux -S tmux send 'stty -g >after; phasetrace watch; echo "status $?"' Enter
	eventually pane_is '1 0'
	cmp before after
	touch go
	eventually pane_has '^status 0'
	pane_has 'Linker wait|phasetrace report'
	pane_is '0 1'
}

@test "--once prints plain text, and counts a recipe as one step" {
	WORD=$'\e[31mred' start_build
	run -0 phasetrace watch --once
	says 'Steps 2 done' "$output"
	says '1 job running' "$output"
	says 'x1b' "$output"
	lacks $'\e' <<<"$output"
}

@test "it finds a trace that goes elsewhere, or is staged" {
	for trace in "$PWD/other.data" /dev/null; do
		start_build -o "$trace"
		run -0 phasetrace watch --once
		says gate.sh "$output"
		touch go
		wait "$build"
	done
}

@test "the previous trace tells how many steps there are" {
	touch go
	phasetrace run -q -- make -s
	start_build
	run -0 phasetrace watch --once phasetrace.data
	says '2 of 3 done' "$output"
	says 'previous build' "$output"
}

@test "it says when no build is running, or the launcher was killed" {
	run -2 phasetrace watch --once
	says 'no build is running' "$output"
	start_build
	kill -KILL "$build"
	wait "$build" || true
	run -2 phasetrace watch --once
	says 'launcher was killed' "$output"
	touch go
	sleep 0.3
}

@test "a bare report names the trace that the library alone left" {
	mkdir temporary
	TMPDIR=$PWD/temporary LD_PRELOAD=$LIBRARY cc hello.c
	run -2 env TMPDIR="$PWD/temporary" phasetrace report
	says "phasetrace report $(echo "$PWD"/temporary/*)" "$output"
}
