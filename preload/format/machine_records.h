#ifndef PT_FORMAT_MACHINE_RECORDS_H
#define PT_FORMAT_MACHINE_RECORDS_H

/* What the machine did to the build: waits for a CPU, limits and stops. */

#include "format/phase_records.h"

/*
 * Sums over those threads of a pid that could be read, from their schedstat
 * files. They include the pid's earlier images.
 */
struct PT_PACKED pt_schedstat {
	uint64_t run_ns;
	uint64_t wait_ns;
};

/* Accompanies the END of an image that lived for some milliseconds. */
struct PT_PACKED pt_end_detail {
	struct pt_stamp stamp;
	struct pt_schedstat threads; /* zero if they could not be read */
	uint32_t shmem_kib;
	uint16_t cores; /* that it may use; 0 unless it waited long for them */
};

/*
 * One reading of the machine. The launcher writes one before its command and
 * one after it. The library writes one when a root ends, and when a child dies
 * of SIGKILL. A limit that is not set, or a count that was not read, is
 * PT_UNMEASURED.
 */
struct PT_PACKED pt_machine {
	struct pt_stamp stamp;
	uint64_t quota_millicores; /* the least of a cgroup and its ancestors */
	uint64_t memory_limit_bytes; /* likewise */
	uint64_t oom_kills;          /* since the cgroup was made */
	uint64_t idle_ns; /* of the cores that we may use, since boot */
};

struct PT_PACKED pt_wait_sample {
	uint32_t pid;
	struct pt_schedstat threads; /* with those that have ended since */
	uint64_t stopped_ns;         /* by a signal, so far */
};

/* One scan of the sampler. Then: a pt_wait_sample for each that changed. */
struct PT_PACKED pt_wait_samples {
	struct pt_stamp stamp;
};

/* The launcher and its command were both stopped. Stamped with the start. */
struct PT_PACKED pt_job_stop {
	struct pt_stamp stamp;
	uint64_t wall_ns;
};

/*
 * The library offers this function to the launcher. It fills in the limits and
 * the OOM kills of the caller's cgroup, from /proc and /sys/fs/cgroup. `root`
 * is put before those paths, and is "" except in tests.
 */
#define PT_CGROUP_SYMBOL "phasetrace_read_cgroup"
typedef void pt_cgroup_function(const char *root, struct pt_machine *machine);

#endif
