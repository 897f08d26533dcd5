#ifndef PT_MODEL_NESTING_H
#define PT_MODEL_NESTING_H

#include "model/run.h"

/*
 * Works out, from their times, which phases lie in which on each thread, and so
 * their `parent`, `recursive`, `self_ns` and `gc_ns`. It keeps what a reader
 * knew, and the order of the phases, and may be called again after a merge.
 */
void phases_nest(struct run *run);

#endif
