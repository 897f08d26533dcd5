#!/usr/bin/env bats
# Reading a cgroup's limits, from made-up trees of /proc and /sys.

load ../lib/common
load ../lib/launch

setup_file() {
	build_program read_cgroup read_cgroup -I"$ROOT/preload" -ldl
}

# put PATH LINE...: writes a file below the made-up /sys/fs/cgroup.
put() {
	mkdir -p "$(dirname "sys/fs/cgroup/$1")"
	printf '%s\n' "${@:2}" >"sys/fs/cgroup/$1"
}

member_of() {
	mkdir -p proc/self
	printf '%s\n' "$@" >proc/self/cgroup
}

# finds MILLICORES BYTES KILLS
finds() {
	diff <(read_cgroup "$LIBRARY" "$PWD") <(echo "$*")
}

@test "version 2: the least limits of all ancestors, and the nearest count of kills" {
	member_of 0::/ci/job/step
	put ci/cpu.max '150000 100000'
	put ci/memory.max 17179869184
	put ci/memory.events 'oom 9' 'oom_kill 9'
	put ci/job/cpu.max '100000 25000'
	put ci/job/memory.max 8589934592
	put ci/job/memory.events 'low 0' 'oom 5' 'oom_kill 2' 'oom_group_kill 0'
	put ci/job/step/cgroup.procs ''
	put ci/other/cpu.max '1000 100000'
	finds 1500 8589934592 2
}

@test "version 2: a container sees its own cgroup as the root" {
	member_of 0::/
	put cpu.max 'max 100000'
	put memory.max max
	put memory.events 'oom_kill 0'
	finds -1 -1 0
	put cpu.max '50000 100000'
	put memory.max 104857600
	finds 500 104857600 0
}

@test "version 1: each controller has its own path" {
	member_of 5:cpuset:/set 4:memory:/a/b 3:cpuacct,cpu:/c/d 1:name=systemd:/ 0::/
	put cpu/cpu.cfs_quota_us -1
	put cpu/c/cpu.cfs_quota_us 250000
	put cpu/c/cpu.cfs_period_us 100000
	put cpu/c/d/cpu.cfs_quota_us -1
	put cpu/set/cpu.cfs_quota_us 1000
	put cpu/set/cpu.cfs_period_us 100000
	put memory/a/b/memory.limit_in_bytes 9223372036854771712
	put memory/a/b/memory.oom_control 'oom_kill_disable 0' 'under_oom 0' 'oom_kill 3'
	finds 2500 -1 3
	put memory/a/memory.limit_in_bytes 6442450944
	finds 2500 6442450944 3
}

@test "version 1: a container that mounts only its own part of the tree" {
	member_of 4:memory:/docker/1f2e/inner 3:cpu,cpuacct:/docker/1f2e
	put cpu/cpu.cfs_quota_us 200000
	put cpu/cpu.cfs_period_us 100000
	put memory/memory.limit_in_bytes 2000000
	put memory/inner/memory.limit_in_bytes 1000000
	finds 2000 1000000 -1
}

@test "missing and malformed files give no limits" {
	finds -1 -1 -1
	member_of '' junk 1:cpu 2:memory: "0::/$(printf 'long/%.0s' {1..1200})"
	put cpu.max '5000 0'
	put memory.max ''
	put memory.events oom_kill
	finds -1 -1 -1
}
