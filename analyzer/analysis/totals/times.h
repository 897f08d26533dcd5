#ifndef PT_ANALYSIS_TOTALS_TIMES_H
#define PT_ANALYSIS_TOTALS_TIMES_H

/*
 * How wall time falls to processes. A process works while it has no running
 * child, where a chain is one child of whoever spawned it.
 */

#include "model/run.h"

struct process_time {
	int64_t self_ns;     /* it worked */
	int64_t weighted_ns; /* the same, shared with all others that did */
	int64_t alone_ns;    /* no other did */
};

struct times {
	struct process_time *of; /* by process id */
	int64_t busy_ns;         /* anything ran: the sum of weighted times */
};

struct times times_measure(const struct run *run);
void times_release(struct times *times);

#endif
