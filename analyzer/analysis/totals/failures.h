#ifndef PT_ANALYSIS_TOTALS_FAILURES_H
#define PT_ANALYSIS_TOTALS_FAILURES_H

/*
 * The processes whose bad exit made a build fail, without the parents that only
 * passed it on. A build that succeeded or was interrupted has none.
 */

#include "model/run.h"

struct failures {
	VECTOR(uint32_t) list; /* in order of id */
};

static inline bool process_failed(const struct process *process)
{
	return process->exit_code > 0 || process->signal != 0;
}

/* Release the list. */
struct failures failures_of(const struct run *run);

bool failures_include(const struct failures *failures, uint32_t process);

#endif
