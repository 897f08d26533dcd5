#ifndef PT_TRACE_MEASUREMENTS_H
#define PT_TRACE_MEASUREMENTS_H

#include "trace/state.h"

/*
 * Gives the ordered processes their ends, statuses, CPU times and sizes, each
 * from the best witness. Returns the CPU time of the whole tree, or UNKNOWN.
 */
int64_t resolve_measurements(struct evidence *evidence);

#endif
