#ifndef PT_ANALYSIS_SIMULATE_CONTENTION_H
#define PT_ANALYSIS_SIMULATE_CONTENTION_H

#include "analysis/graph/steps.h"

/*
 * Given each node's CPU time, returns by node how long a step waited for a core
 * because of the build's other steps. The caller frees the result.
 */
double *estimate_cpu_waits(const struct step_graph *graph, const double *cpu_ns,
                           double cores);

#endif
