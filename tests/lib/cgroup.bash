# Limits for a command, in a child of our own cgroup (version 1).

# limited_cgroup CONTROLLER FILE VALUE: makes the child, and prints its directory.
# Fails if this machine does not allow it. The caller removes it.
limited_cgroup() {
	local own
	own=/sys/fs/cgroup/$1$(sed -n "s/^[0-9]*:$1\(,cpuacct\)\?://p" /proc/self/cgroup)
	[[ -e $own/$2 ]] && mkdir "$own/phasetrace-test-$$" 2>/dev/null || return
	echo "$3" >"$own/phasetrace-test-$$/$2"
	echo "$own/phasetrace-test-$$"
}

# Put a cgroup's directory and a command after this.
# shellcheck disable=SC2016,SC2034 # for the inner shell, and for the callers
declare -ga IN_CGROUP=(sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"')
