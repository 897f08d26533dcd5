#ifndef PT_ANALYSIS_SIMULATE_PREFERENCE_H
#define PT_ANALYSIS_SIMULATE_PREFERENCE_H

#include "analysis/graph/steps.h"

/*
 * Which of two ready jobs a tool such as ninja starts first: the lower rank,
 * and then the lower node. A job that started late only because it was ready
 * late ranks with what it waited for. The caller frees the ranks, which are by
 * node.
 */
uint32_t *rank_jobs(const struct step_graph *graph);

#endif
