#!/usr/bin/env bats
# Exports, opened in Chromium by the scripts in tests/browser.

load ../lib/common
load ../lib/export

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export TRACE=$PWD/project.data
	record_project "$TRACE"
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

@test "speedscope reads the chrome and folded exports" {
	need_browser
	for output in build.json build.trace.json build.folded; do
		phasetrace export -o "$output" "$TRACE"
	done
	node "$ROOT/tests/browser/speedscope.test.js"
}
