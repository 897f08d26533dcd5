#ifndef PT_ANALYSIS_TOTALS_FAILURES_H
#define PT_ANALYSIS_TOTALS_FAILURES_H

/* The processes that caused a build to fail, without their failed parents. */

#include "model/run.h"

struct failures {
	VECTOR(uint32_t) list;
};

static inline bool process_failed(const struct process *process)
{
	return process->exit_code > 0 || process->signal != 0;
}

/* Release the list. */
struct failures failures_of(const struct run *run);

#endif
