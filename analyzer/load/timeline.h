#ifndef PT_LOAD_TIMELINE_H
#define PT_LOAD_TIMELINE_H

/*
 * Puts the pieces of a merged run on one time axis. Those whose clocks show
 * them to be close keep their distance, and the others follow one another.
 */

#include "load/piece.h"

/* Lays out the traces, and gives the run their clocks and wall time. */
void timeline_lay_traces(struct run *run, struct pieces *pieces);

/*
 * Lays out the profiles that are not placed. In a run without traces they give
 * it a wall time, provided that one clock tells how they all overlap.
 */
void timeline_lay_profiles(struct run *run, struct pieces *pieces);

#endif
