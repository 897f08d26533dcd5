#!/usr/bin/env bats
# run --files, report --why, and the findings that rest on them.
# shellcheck disable=SC2016 # make and jq expand them

load ../lib/common

# why_is JSON: builds, and compares the causes as [name, reason, steps].
why_is() {
	phasetrace run -q --files -- make -s
	phasetrace report --json --why | holds '.rebuilds
		| map([(.cause | split("/")[-1]), .reason, .steps]) | sort == $want' --argjson want "$1"
}

write_project() {
	echo 'int a(void);' >a.h
	printf '#include "a.h"\nint a(void) { return 0; }\n' >a.c
	printf '#include "a.h"\nint main(void) { return a(); }\n' >main.c
	echo 'int b;' >b.c
	printf '%s\n' 'app: a.o b.o main.o; cc -o $@ $^' 'a.o main.o: a.h' >Makefile
}

# Older than any output, whatever the resolution of the file system's clock.
age() {
	touch -d '-1 hour' ./*.[ch]
	touch -d '-1 minute' ./*.o app
}

@test "--files sees every file in the tree that strace sees opened" {
	need strace
	strace -o /dev/null true || skip 'cannot use ptrace'
	write_project
	strace -fqq -y -z -e trace=open,openat,creat -o "$BATS_FILE_TMPDIR/log" make -s
	sed -n "s|.* = [0-9]*<\($(pwd -P)/.*\)>$|\1|p" "$BATS_FILE_TMPDIR/log" | sort -u >"$BATS_FILE_TMPDIR/opened"
	grep -q a.h "$BATS_FILE_TMPDIR/opened"

	phasetrace run -q --files -- make -sB
	phasetrace export --format json | jq -r '.files[].path' | sort -u >seen
	[[ -z $(comm -23 "$BATS_FILE_TMPDIR/opened" seen) ]]
}

@test "the library alone records the first process's files too" {
	echo text >in
	LD_PRELOAD=$LIBRARY PHASETRACE_FILES=1 PHASETRACE_OUTPUT=phasetrace.data \
		bash -c 'read -r _ <./in; cat in >tmp; mv tmp out; :'
	export_holds '.files | map([.process == 0, (.path | split("/")[-1]), .access])
		| any(. == [false, "tmp", "write"])
		and any(. == [false, "out", "write"]) and any(. == [true, "in", "read"])'
}

@test "without --files nothing is recorded, and --why says so" {
	write_project
	phasetrace run -q -- make -s
	export_holds '.files == []'
	report_holds '.rebuilds == null' --why
	phasetrace report --why | grep -q 'but not why'
	phasetrace run -q -- make -s
	[[ $(phasetrace report --why) == 'Nothing was rebuilt.' ]]
}

@test "--why names changed, missing and forced files" {
	write_project
	why_is '[["a.o", "missing", 1], ["app", "missing", 1], ["b.o", "missing", 1], ["main.o", "missing", 1]]'
	report_holds '.touch_costs[0] | (.path | endswith("/a.h")) and .steps == 3' --why
	why_is '[]'
	[[ $(phasetrace report --why) == 'Nothing was rebuilt.' ]]

	age && touch a.h
	why_is '[["a.h", "changed", 3]]'
	[[ $("$SANITIZED" report --chain main.o) == 'a.h (changed) > main.o' ]]

	age && rm b.o
	why_is '[["b.o", "missing", 2]]'

	age && printf '%s\n' 'b.o: FORCE' 'FORCE:' >>Makefile
	why_is '[["b.o", "forced", 2]]'
}

@test "a header that is rewritten with the same bytes is a cause and a finding" {
	write_project
	printf '%s\n' 'a.h: FORCE; rm -f $@; echo "int a(void);" >$@' 'FORCE:' >>Makefile
	make -s && age
	why_is '[["a.h", "forced", 1], ["a.h", "rewritten", 3]]'
	report_holds 'any(.advice[]; .kind == "rewritten-file" and .subject == "a.h" and .saving_ns > 0)'

	age && echo >>a.h
	why_is '[["a.h", "forced", 4]]'
}

@test "a step that ran only for a rewritten file is not called dominant" {
	printf '%s\n' 'slow: stamp; cat stamp >$@; sleep 1' 'stamp: FORCE; echo 1 >$@' 'FORCE:' >Makefile
	make -s && age
	phasetrace run -q --files -- make -s
	report_holds '[.advice[].kind] | index("rewritten-file") and (index("dominant-unit") | not)'
}

@test "a read with no declared path from its writer is a missing dependency" {
	printf '%s\n' 'all: one two' 'one: ; echo 1 >$@' 'two: ; cat one >$@' >Makefile
	phasetrace run -q --files -- make -s
	report_holds '[.advice[] | select(.kind == "missing-dependency")]
		| length == 1 and .[0].subject == "one" and (.[0].fix | contains("two: one"))'

	printf '%s\n' 'two: | between' 'between: one' >>Makefile
	phasetrace run -q --files -- make -sB
	report_holds 'all(.advice[]; .kind != "missing-dependency")'
}

@test "a wait for a step whose output is not read is needless" {
	printf '%s\n' 'two: one; sleep 0.5; cat $(IN) /dev/null >$@' 'one: ; sleep 0.5; echo 1 >$@' >Makefile
	phasetrace run -q --files -- make -sj2
	report_holds 'any(.advice[]; .kind == "needless-wait" and .subject == "two"
		and (.evidence | contains("for one")) and .saving_ns > 3e8)'

	phasetrace run -q --files -- make -sBj2 'IN=o?e'
	report_holds 'all(.advice[]; .kind != "needless-wait")'
}

@test "valgrind finds no error in a process that records its files" {
	need valgrind
	echo text >in
	run -0 phasetrace run -q --files -- valgrind -q --error-exitcode=9 cp in out
	[[ -z $output ]]
	export_holds 'any(.files[]; (.path | endswith("/out")) and .access == "write")'
}

@test "a needless wait names its phony prerequisite, and a chain cut twice is one finding" {
	printf '%s\n' 'last: | gen; sleep 1; echo >$@' 'gen: | lib; echo >$@' '.PHONY: lib' 'lib: a b' \
		'a b: ; sleep 1; echo >$@' >Makefile
	phasetrace run -q --files -- make -sj2
	report_holds '[.advice[] | select(.kind == "needless-wait")] | length == 1'

	rm a b gen last
	sed -i '1s/.*/last: gen; sleep 1; cat gen >$@/' Makefile
	phasetrace run -q --files -- make -sj2
	report_holds 'any(.advice[]; .kind == "needless-wait" and
		(.evidence | contains("gen waited for all of lib (2 steps)")) and (.fix | contains("Remove lib,")))'
}

@test "touching a file costs each step below it once" {
	touch s{1..5}
	printf '%s\n' 'e: c d s5; cat $^ >$@' 'd: b s4; cat $^ >$@' 'c: b s3; cat $^ >$@' \
		'b: a s2; cat $^ >$@' 'a: s1; cat $^ >$@' >Makefile
	phasetrace run -q --files -- make -s
	phasetrace report --json --why | holds '[.touch_costs[] | select(.path | test("/s.$"))] |
		sort_by(.path) | map(.steps) == [5, 4, 2, 2, 1]'
}
