#ifndef PT_ANALYSIS_GRAPH_PHASE_STEPS_H
#define PT_ANALYSIS_GRAPH_PHASE_STEPS_H

#include "model/run.h"

/*
 * For a run without processes, such as one from .ninja_log: adds a process for
 * each outermost phase, all under one parent, so that the run has steps.
 */
void add_phases_as_steps(struct run *run);

#endif
