#ifndef PT_ANALYSIS_TOTALS_TIMES_H
#define PT_ANALYSIS_TOTALS_TIMES_H

/*
 * Attributes wall time to processes. A process "works" while it has no running
 * child. A chain of execs counts as one child of the process that spawned it.
 */

#include "model/run.h"

struct process_time {
	int64_t self_ns;     /* while it worked */
	int64_t weighted_ns; /* the same, divided among all that worked */
	int64_t alone_ns;    /* while no other process worked */
};

struct times {
	struct process_time *of; /* by process id */
	int64_t busy_ns;         /* while anything ran */
};

struct times times_measure(const struct run *run);
void times_release(struct times *times);

#endif
