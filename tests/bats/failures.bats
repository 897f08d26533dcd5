# Which processes a report blames for a failed build.
# shellcheck disable=SC2016 # make's and jq's variables

load ../lib/common
load ../lib/launch
load ../lib/toolchains

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	write_hello
	echo 'int broken(' | tee bad.c worse.c >feature.c
	write_script fail 'exit "$1"'
}

# blames LINE...: the failures are these, as tool, any unit, and status.
blames() {
	local listed
	listed=$(phasetrace export --format json |
		jq -r --argjson report "$(phasetrace report --json)" '
		$report.failures[] as $failure | .processes[] | select(.id == $failure.process)
		| [.tool, $failure.unit // empty, $failure.exit_code // "signal \($failure.signal)"] | join(" ")')
	diff <(printf '%s\n' "$@" | sort) <(sort <<<"$listed")
	[[ $(phasetrace report --top 99 | grep -c '^Failed') == "$#" ]]
}

makefile() {
	printf '%s\n' "$@" >Makefile
}

@test "a build that succeeds has no failure" {
	makefile 'HAVE := $(shell cc -c feature.c 2>/dev/null && echo yes)' \
		'all:' $'\t-cc -c bad.c' $'\tcc -c worse.c || true'
	trace make
	blames
}

@test "make -k has a failure for each job, and none for a feature test" {
	makefile 'HAVE := $(shell cc -c feature.c 2>/dev/null && echo yes)' \
		'all: 3.h bad.o hello.o 5.h' '%.h:; ./fail $*'
	run -2 trace make -k -j2
	blames 'fail 3' 'fail 5' 'cc1 bad.c 1'
}

@test "errors that make ignores are no failures" {
	makefile 'X := $(shell ./fail 7)' 'all:' $'\t-cc -c bad.c' $'\tcc -c worse.c || true; ./fail 3'
	run -2 trace make
	blames 'fail 3'
}

@test "under -k, only make knows which errors it ignores" {
	makefile 'MAKEFLAGS += -k' 'X := $(shell ./fail 7)' 'all: a b c' \
		'a:; ./fail 3 2>/dev/null && echo done' 'b:; -./fail 4' 'c:; ./fail 5$(shell ./fail 6)'
	run -2 trace make
	blames 'fail 3' 'fail 5'
}

@test "an optional include that cannot be made is no failure" {
	makefile 'all:; ./fail 3' '-include optional.mk' 'optional.mk:; ./fail 4'
	run -2 trace make -k
	blames 'fail 3'
}

@test "a recipe that goes on beside the failure does not hide it" {
	makefile 'all: slow quick' 'quick:; ./fail 3; touch failed; exit 3' 'slow:' \
		$'\tuntil test -e failed; do sleep 0.01; done; sleep 0.2' $'\tsleep 0'
	run -2 trace make -j2
	blames 'fail 3'
}

@test "a build tool that fails by itself is the failure" {
	makefile 'all: first missing' 'first:' $'\t-./fail 3' $'\tsleep 0'
	run -2 trace make
	blames 'make 2'
}

@test "failures are followed through recursive make, as automake writes it" {
	mkdir a b c
	echo 'all:; ../fail 3' >a/Makefile
	echo 'all:; sleep 0' >b/Makefile
	echo 'all:; ../fail 4' >c/Makefile
	makefile 'all:; for d in a b c; do (cd $$d && $(MAKE)) || fail=yes; done; test -z "$$fail"'
	run -2 trace make -k
	blames 'fail 3' 'fail 4'
}

@test "ninja -k has a failure for each job" {
	need ninja
	printf '%s\n' 'rule r' '  command = ./fail $out' 'build 0: r' 'build 3: r' 'build 4: r' >build.ninja
	run ! trace ninja -k0 -j1
	blames 'fail 3' 'fail 4'
}

@test "a driver has a failure for each source" {
	run -1 trace gcc -c bad.c hello.c worse.c
	blames 'cc1 bad.c 1' 'cc1 worse.c 1'
}

@test "configure's checks are no failures, even when it gives up" {
	write_script configure 'cp bad.c conftest.c; cc -c conftest.c' 'grep -q absent hello.c' 'rm conftest.c' 'exit 1'
	run -1 trace ./configure
	blames 'configure 1'
}

@test "a script's failure is the command that it cleaned up after" {
	run -1 trace sh -c 'cc -c bad.c || { rm -f bad.o; exit 1; }'
	blames 'cc1 bad.c 1'
	run -1 trace sh -c 'cc -c bad.c || true; false'
	blames 'dash 1'
}

@test "a writer that lost its reader is no failure" {
	run -3 trace sh -c 'yes | ./fail 3'
	blames 'fail 3'
	run -1 trace bash -o pipefail -c 'cc -c bad.c 2>&1 | tee log'
	blames 'cc1 bad.c 1'
}

@test "a job that was stopped because another failed is no failure" {
	run -1 trace sh -c 'sleep 20 & ./fail 3; kill $!; wait; exit 1'
	blames 'fail 3'
}

@test "a crash is a failure, and Ctrl-C is not" {
	write_script crash 'kill -SEGV $$'
	# If its job dies before make handles the signal, make may exit with 2.
	write_script linger 'trap "sleep 0.5; trap - INT; kill -INT $$" INT; touch started; sleep 20'
	makefile 'crashes:; ./crash' 'waits:; ./linger'
	run -2 trace make crashes
	blames 'crash signal 11'

	start_job phasetrace run -q -- make waits
	eventually test -e started
	# shellcheck disable=SC2154 # start_job sets it
	kill -INT -- "-$job"
	finish_job
	blames
}

@test "a ninja that was told to stop has no failure" {
	need ninja
	printf '%s\n' 'rule r' '  command = touch started; sleep 20' 'build a: r' >build.ninja
	start_job phasetrace run -q -- ninja
	eventually test -e started
	kill -TERM -- "-$job"
	finish_job
	blames
}

@test "a failure with a long path keeps its file's name" {
	local dir
	dir=$(printf 'directory/%.0s' {1..12})
	mkdir -p "$dir"
	mv bad.c "$dir"
	run -1 trace cc -c "${dir}bad.c"
	phasetrace report | grep -q '^Failed (exit 1): cc1 .*/bad\.c$'
}

@test "the page keeps a failure that is shorter than --min-duration" {
	makefile 'all:; ./fail 3'
	run -2 trace make
	phasetrace export --min-duration 100s -o page.html
	sed -n '/id="data"/,/<\/script>/p' page.html | grep '^{' | sed 's,</script>.*,,' |
		holds '[.failures[][0]] == [.processes[][0]] and (.failures | length) == 1'
}
