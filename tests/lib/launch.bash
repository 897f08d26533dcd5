# For the tests of `phasetrace run`. Load it after common.bash.

# build_program NAME [OUTPUT [FLAG...]]: puts tests/programs/NAME.c on PATH, for
# the whole file. Call it from setup_file.
build_program() {
	cc -O1 -o "$BATS_FILE_TMPDIR/${2:-$1}" "$ROOT/tests/programs/$1.c" "${@:3}"
	export PATH=$BATS_FILE_TMPDIR:$PATH
}

# eventually COMMAND...: fails unless the command succeeds within 20 seconds.
eventually() {
	local deadline=$((SECONDS + 20))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.01
	done
}

# start_job COMMAND...: starts it as an interactive shell would, in a process
# group of its own, and sets `job`. Its output goes to job.out and job.err.
start_job() {
	set -m
	env --default-signal "$@" >job.out 2>job.err 3>&- </dev/null &
	job=$!
	set +m
}

# finish_job: waits for it, and sets `status`.
# shellcheck disable=SC2034
finish_job() {
	status=0
	wait "$job" || status=$?
}

# need_unshare OPTION...: sets `unshare` to a command that enters such
# namespaces, or skips the test.
need_unshare() {
	need unshare
	unshare=(unshare "$@")
	((EUID == 0)) || unshare+=(--map-root-user)
	"${unshare[@]}" true 2>/dev/null || skip "cannot unshare $*"
}

need_root() {
	((EUID == 0)) || skip 'it takes root to change the user'
	need setpriv
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# enter_public_directory: moves to a directory like /tmp, with a copy of the build in
# ./tools and on PATH. Call leave_public_directory from teardown.
enter_public_directory() {
	public=$(mktemp -d /tmp/phasetrace-test.XXXXXX)
	chmod 1777 "$public"
	cd "$public" || return
	copy_build tools
	chmod -R a+rX tools
	PATH=$public/tools:$PATH
}

leave_public_directory() {
	[[ -z ${public:-} ]] || rm -rf "$public"
}

# copy_build DIR
copy_build() {
	mkdir -p "$1"
	cp "$BUILD/phasetrace" "$BUILD"/libphasetrace*.so "$1"
}

# runs_of TOOL [FILE]: prints how often the trace shows it run.
runs_of() {
	phasetrace report --json "${@:2}" |
		jq --arg tool "$1" '[.tools[] | select(.tool == $tool).count] | add // 0'
}

# says PATTERN TEXT: fails, showing the text, unless it matches when unwrapped.
says() {
	[[ $(tr -s ' \n' ' ' <<<"$2") == *$1* ]] && return
	printf 'expected: %s\nin: %s\n' "$1" "$2" >&2
	return 1
}
