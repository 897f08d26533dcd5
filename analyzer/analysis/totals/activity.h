#ifndef PT_ANALYSIS_TOTALS_ACTIVITY_H
#define PT_ANALYSIS_TOTALS_ACTIVITY_H

/* How busy the machine was, over time. */

#include "model/run.h"

/* Averages over a slice of time. */
struct activity {
	double cores;   /* CPU time divided by wall time */
	double running; /* processes with no running child */
};

/* The length of a chart's time axis. Always positive. */
int64_t run_span_ns(const struct run *run);

/*
 * Divides the run into `count` equal slices and fills them in. We do not know
 * when a process used its CPU time, so we spread it evenly over the time in
 * which the process had no running child.
 */
void activity_over_time(const struct run *run, struct activity *slices,
                        size_t count);

#endif
