#ifndef PT_ANALYSIS_GRAPH_PHASE_STEPS_H
#define PT_ANALYSIS_GRAPH_PHASE_STEPS_H

#include "model/run.h"

/*
 * Gives a run that has no processes, such as one from .ninja_log, a stand-in
 * for each outermost phase, all under one launcher, so that it has steps.
 */
void add_phases_as_steps(struct run *run);

#endif
