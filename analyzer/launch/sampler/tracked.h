#ifndef PT_LAUNCH_SAMPLER_TRACKED_H
#define PT_LAUNCH_SAMPLER_TRACKED_H

#include "format/launch_records.h"
#include "launch/sampler/waits.h"

enum tracking_state {
	UNEXAMINED,
	AWAITING_START, /* it may still load the library */
	TRACED,         /* it wrote a START, so we add only its memory */
	UNTRACED,       /* we wrote a SAMPLED_PROCESS for it */
	ENDED,
};

struct shmem_use {
	int64_t mapped_bytes;      /* RssShmem */
	int64_t charged_bytes;     /* its share of that */
	int64_t file_backed_bytes; /* in its RSS, when we last read RssShmem */
};

/* A process, from when the sampler finds it until it is reaped. */
struct tracked_process {
	struct proc_entry entry;
	pid_t nspid; /* its pid in its own namespace */
	pid_t first_parent;
	int exit_fd; /* readable once it has ended, or -1 */
	enum tracking_state state;
	bool shut_out; /* it cannot write to the trace */
	bool ran;      /* since the previous scan */

	struct proc_stat stat;
	struct proc_memory memory;
	int64_t cpu_ns;
	int64_t born_ns;
	int64_t examined_ns;   /* when we first saw its current image */
	struct buffer strings; /* exe, cwd and argv, while AWAITING_START */

	/* Anonymous memory that is charged to another process. */
	int64_t shared_bytes;
	int64_t inherited_bytes; /* shared_bytes at its fork */
	/* Possible error in shared_bytes: new in this scan, and in all. */
	int64_t fresh_drift_bytes;
	int64_t drift_bytes;
	/* As of the last estimate. The bytes are UNKNOWN for a new image. */
	int64_t counted_bytes;
	int64_t counted_faults;

	struct shmem_use shmem;
	struct wait_tracker waits;

	struct pt_sample written; /* the last sample; its pid is 0 if none */
};

struct tracked_list {
	VECTOR(struct tracked_process) list; /* in the order found */
};

#endif
