#ifndef PT_ANALYSIS_SIMULATE_PRIORITY_H
#define PT_ANALYSIS_SIMULATE_PRIORITY_H

#include "analysis/graph/steps.h"

/*
 * Infers from the recorded order which ready job a tool such as ninja starts
 * first: the lower number, then the lower node. A job that was late only
 * because of a dependency gets that dependency's number. The caller frees the
 * result, which is indexed by node.
 */
uint32_t *job_priorities(const struct step_graph *graph);

#endif
