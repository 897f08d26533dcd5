#ifndef PT_LOAD_TIMELINE_H
#define PT_LOAD_TIMELINE_H

/*
 * Puts the inputs of a merged run on one time axis. Inputs whose clocks are
 * within a minute keep their distance. The others are placed end to end.
 */

#include "load/merge_input.h"

/* Lays out the traces, and gives the run their clocks and wall time. */
void timeline_lay_traces(struct run *run, struct merge_inputs *inputs);

/*
 * Lays out the profiles that belong to no process. A run without traces gets
 * its wall time from them, if they all use the same clock.
 */
void timeline_lay_profiles(struct run *run, struct merge_inputs *inputs);

#endif
