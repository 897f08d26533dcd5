#ifndef PT_ANALYSIS_TOTALS_ACTIVITY_H
#define PT_ANALYSIS_TOTALS_ACTIVITY_H

/* How busy the machine was, over time. */

#include "model/run.h"

/* Means over a slice of time. */
struct activity {
	double cores;   /* CPU time for each unit of wall time */
	double running; /* processes with no running child */
};

/* Where pictures of the run end, which is after 0. */
int64_t run_span_ns(const struct run *run);

/*
 * Fills in `count` equal slices of the run. A process's CPU time is spread
 * evenly over the time in which it had no running child, if it fits there.
 */
void activity_over_time(const struct run *run, struct activity *slices,
                        size_t count);

#endif
