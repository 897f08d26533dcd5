#!/usr/bin/env bats
# Exports, opened in Chromium and Firefox by the scripts in tests/browser.

load ../lib/common
load ../lib/export

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export TRACE=$PWD/project.data
	record_project "$TRACE"
	mkdir chain && cd chain && record_chain
}

# export_pages NAME: NAME.data as a whole page, a redacted one, and one without
# short processes.
export_pages() {
	phasetrace export -o "$1.html" "$1.data"
	phasetrace export --redact -o "$1.redacted.html" "$1.data"
	phasetrace export --min-duration 900ms -o "$1.long.html" "$1.data"
}

# A chain of jobs with traps for a search by name: an argument "make", two tools
# with the same phases, and two compiles of one.c. It ends in a slow link, and
# is built again after a header changes.
record_chain() {
	build_staged staged
	cp staged restaged
	mkdir slow
	# shellcheck disable=SC2016 # for the script
	printf '%s\n' '#!/bin/sh' 'sleep "$DELAY"' 'exec ld "$@"' >slow/ld
	chmod +x slow/ld
	echo '#define ONE 1' >one.h
	printf '%s\n' '#include "one.h"' 'int one(void) { return ONE; }' >one.c
	printf '%s\n' '#include <vector>' 'int main() { return std::vector<int>(1)[0]; }' >main.cc
	printf '%s\n' 'app: main.o libparts.a; c++ -B slow/ -o $@ $^' \
		'libparts.a: one.o; ar rc $@ $^' \
		'one.o: one.c one.h early.o; cc -c one.c' \
		'early.o: second; cc -c one.c -o $@' \
		'second: first; ./restaged generate tables touch $@' \
		'first: main.o; ./staged generate make sh -c "sleep 0.5; touch $@"' >Makefile
	DELAY=3 phasetrace run -q --phases --stacks -o chain.data -- make -s -j2
	touch one.h
	DELAY=1 phasetrace run -q --files -o rebuild.data -- make -s -j2
	export_pages chain
	export_pages rebuild
	phasetrace export -o chain.json chain.data
	phasetrace report --json chain.data >chain.report.json
}

@test "the page of a real build can be searched, zoomed and opened down to a phase" {
	need_browser
	phasetrace export -o build.html "$TRACE"
	phasetrace export -o build.json "$TRACE"
	phasetrace export --min-duration 1000s -o empty.html "$TRACE"
	phasetrace export -o build.trace.json "$TRACE"
	phasetrace export -o profile.html build.trace.json
	echo 'int broken = ;' >broken.c
	run -1 phasetrace run -- cc -c broken.c
	phasetrace export -o failed.html
	node "$ROOT/tests/browser/page.test.js"
}

@test "the page keeps its view and the focus, and its links lead where they say" {
	need_browser
	cd "$BATS_FILE_TMPDIR/chain"
	node "$ROOT/tests/browser/navigation.test.js"
}

@test "the page explains memory, failures, dependencies and rebuilds" {
	need_browser
	cd "$BATS_FILE_TMPDIR/chain"
	# shellcheck disable=SC2016 # for make
	printf '%s\n' 'all: wait lint docs check hog' 'wait:; sleep 1' 'lint:; exit 3' \
		'docs:; exit 4' 'check:; exit 5' 'hog:; kill -9 $$$$' >failing.mk
	run -2 phasetrace run -o failures.data -- make -k -f failing.mk
	export_pages failures
	phasetrace report failures.data >failures.txt
	phasetrace export -o inferred.html "$ROOT/tests/golden/traces/parallel.data.gz"
	node "$ROOT/tests/browser/explanations.test.js"
}

@test "the page works in Firefox" {
	need node firefox-esr
	cd "$BATS_FILE_TMPDIR/chain"
	node --experimental-websocket "$ROOT/tests/browser/firefox.test.js"
}

@test "speedscope reads the chrome and folded exports" {
	need_browser
	for output in build.json build.trace.json build.folded; do
		phasetrace export -o "$output" "$TRACE"
	done
	node "$ROOT/tests/browser/speedscope.test.js"
}
