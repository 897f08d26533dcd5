#ifndef PT_ANALYSIS_SIMULATE_QUEUEING_H
#define PT_ANALYSIS_SIMULATE_QUEUEING_H

/* The kernel does not tell sleep from a wait for a core. This infers it. */

#include "analysis/graph/steps.h"

/*
 * Given each node's CPU time, returns for each step how long it queued for a
 * core behind the build's other steps. The caller frees the result.
 */
double *queueing_ns(const struct step_graph *graph, const double *cpu_ns,
                    int cores);

#endif
