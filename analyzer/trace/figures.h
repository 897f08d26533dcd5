#ifndef PT_TRACE_FIGURES_H
#define PT_TRACE_FIGURES_H

#include "trace/evidence.h"

/*
 * Gives the ordered processes their ends, statuses, CPU times and sizes, each
 * from the best witness. Returns the CPU time of the whole tree, or UNKNOWN.
 */
int64_t settle_figures(struct evidence *evidence);

#endif
