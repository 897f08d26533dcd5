#ifndef PT_ANALYSIS_TOTALS_DELAYS_H
#define PT_ANALYSIS_TOTALS_DELAYS_H

/*
 * The wall time that the machine cost a run. A process waits for a CPU because
 * of other work, of a quota, or of the build's own jobs. The last costs
 * nothing, since the cores are then busy with the build.
 */

#include "model/run.h"

struct delays {
	int64_t cpu_wait_ns; /* summed over processes, or UNKNOWN */
	/* Estimates of the wall time lost, and 0 if we cannot tell. */
	int64_t starved_ns; /* to other work */
	int64_t quota_ns;
	/* The share of its cores that the build did not get because of both. */
	double withheld;
	/* CPU time that other work used on the run's cores, or UNKNOWN. */
	int64_t others_cpu_ns;
};

struct delays delays_of(const struct run *run);

/* Whether a delay is long enough to make a wall time misleading. */
bool is_long_delay(int64_t delay_ns, int64_t wall_ns);

/*
 * The part of `wall_ns` that was spent waiting for a CPU. `wait_ns` can exceed
 * it, since several threads or processes may wait at once.
 */
double wall_spent_waiting(double wall_ns, double cpu_ns, double wait_ns);

#endif
