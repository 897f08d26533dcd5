#ifndef PT_MODEL_SHORT_PHASES_H
#define PT_MODEL_SHORT_PHASES_H

#include "model/run.h"

/*
 * Keeps about `kept_share` of the phases, the longest. Replaces the others by a
 * sum for each thread and name, and adds their templates and functions to
 * `run->definitions`. Counts and times add up as before, but a sum has no CPU
 * time or RSS. The phases must be nested, and of one process.
 */
void phases_sum_short(struct run *run, double kept_share);

#endif
