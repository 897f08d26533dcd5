#ifndef PT_MODEL_MACHINE_H
#define PT_MODEL_MACHINE_H

#include "base/measure.h"

/* The limits that a run was under, and what else happened meanwhile. */
struct machine {
	int64_t quota_millicores;   /* its cgroup's CPU quota, or UNKNOWN */
	int64_t memory_limit_bytes; /* or UNKNOWN */
	int64_t oom_kills;          /* in its cgroup, or UNKNOWN */
	int64_t idle_ns;            /* summed over its cores, or UNKNOWN */
	int64_t stopped_ns;         /* all of it at once, as by Ctrl-Z */
	/* The most cores that a process which waited could use; or 0. */
	int waiters_cores;
	/* The cgroup has had OOM kills, but maybe before the run. */
	bool oom_is_guess;
};

static const struct machine unknown_machine = {
	.quota_millicores = UNKNOWN,
	.memory_limit_bytes = UNKNOWN,
	.oom_kills = UNKNOWN,
	.idle_ns = UNKNOWN,
};

#endif
