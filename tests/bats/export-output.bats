#!/usr/bin/env bats
# Where `export` writes, and what happens when it cannot.
# shellcheck disable=SC2016 # for the inner shell

load ../lib/common

setup_file() {
	export TRACE=$BATS_FILE_TMPDIR/wide.data
	# More than a pipe holds, in any format.
	local word
	word=$(printf '%050000d' 0)
	phasetrace run -q -o "$TRACE" -- sh -c "env true $word; env true $word"
}

@test "the extension chooses the format, unless --format does" {
	for choice in json:a.json html:a.html html:A.HTM chrome:a.trace.json csv:a.csv folded:a.folded otlp:a.otlp.json; do
		phasetrace export -o "${choice#*:}" "$TRACE"
		phasetrace export --format "${choice%:*}" "$TRACE" | cmp - "${choice#*:}"
	done
	phasetrace export --format csv -o b.json "$TRACE"
	cmp a.csv b.json
}

@test "without a format, nothing is written" {
	run -2 phasetrace export -o out.txt "$TRACE"
	[[ $output == *out.txt*--format* ]]
	run -2 phasetrace export "$TRACE"
	[[ $output == *--format* ]]
	run -2 phasetrace export --format xml -o out.json "$TRACE"
	[[ $output == *xml* ]]
	[[ -z $(ls -A) ]]
}

@test "a file is replaced whole, keeping its mode and the link to it" {
	echo old >real.json
	chmod 640 real.json
	ln -s real.json link.json
	exec {reader}<real.json
	"$SANITIZED" export -o link.json "$TRACE"

	[[ $(cat <&"$reader") == old ]]
	[[ -L link.json && $(stat -c %a real.json) == 640 ]]
	holds '.schema == 1' <real.json
	[[ $(find . -mindepth 1 | wc -l) == 2 ]]
}

@test "a failure leaves the old file and nothing else" {
	mkdir out
	echo old >out/old.csv
	echo nonsense >bad.data
	run -2 "$SANITIZED" export -o out/old.csv "$TRACE" bad.data
	[[ $output == *bad.data* ]]
	run -2 "$SANITIZED" export -o out/old.csv "$TRACE" missing.data
	[[ $output == *missing.data* ]]
	run -2 bash -c 'ulimit -f 8 && exec phasetrace export -o out/old.csv "$TRACE"'
	[[ $output == *'out/old.csv: File too large' ]]
	[[ $(ls -A out) == old.csv && $(<out/old.csv) == old ]]
}

@test "a killed export leaves the old file and nothing else" {
	mkdir out
	echo old >out/old.json
	mkfifo input
	phasetrace export -o out/old.json input 3>&- &
	# Opening the pipe waits for the export, which opens its output first.
	exec {writer}>input
	kill -KILL $!
	wait $! || exec {writer}>&-
	[[ $(ls -A out) == old.json && $(<out/old.json) == old ]]
}

@test "an input is never the output" {
	cp "$TRACE" trace.json
	ln trace.json other.json
	run -2 phasetrace export -o other.json trace.json
	[[ $output == *'both an input and the output' ]]
	run -2 phasetrace export -o trace.json .
	cmp "$TRACE" trace.json
}

@test "an output that cannot be written is named, with the cause" {
	run -2 phasetrace export -o absent/out.json "$TRACE"
	[[ $output == *'absent/out.json: No such file or directory' ]]
	run -2 phasetrace export --format csv -o . "$TRACE"
	[[ $output == *'Is a directory' ]]
	run -2 bash -c 'phasetrace export --format folded "$TRACE" >/dev/full'
	[[ $output == *'standard output: No space left on device' ]]
}

@test "pipes and open descriptors are written through" {
	phasetrace export -o expected.csv "$TRACE"
	mkfifo pipe.csv
	phasetrace export -o pipe.csv "$TRACE" 3>&- &
	cmp pipe.csv expected.csv
	wait $!
	{
		echo before
		phasetrace export --format csv -o /dev/stdout - <"$TRACE"
	} >log
	cmp log <(echo before && cat expected.csv)
}

@test "a closed pipe ends it quietly" {
	for format in json chrome html csv folded; do
		run -0 bash -o pipefail -c "phasetrace export --format $format \"\$TRACE\" | true"
		[[ -z $output ]]
	done
}
