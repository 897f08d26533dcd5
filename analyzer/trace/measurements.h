#ifndef PT_TRACE_MEASUREMENTS_H
#define PT_TRACE_MEASUREMENTS_H

#include "trace/state.h"

/*
 * Sets the end, exit status, CPU time and memory of each sorted process, from
 * the best source: the process itself, its parent or the sampler. Returns the
 * CPU time of the whole tree, or UNKNOWN.
 */
int64_t resolve_measurements(struct trace_state *state);

#endif
