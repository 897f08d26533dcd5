#ifndef PT_ANALYSIS_FINDINGS_REPEATS_H
#define PT_ANALYSIS_FINDINGS_REPEATS_H

/* The command that a build spent most on running again. */

#include "model/run.h"

struct repeat {
	uint32_t process; /* its first run, or NONE */
	int64_t count;
	int64_t weighted_ns; /* of all its runs, with all that they started */
};

/*
 * Looks among the commands that ran `min_count` times or more with the same
 * arguments in the same directory, and took `min_ns` or more. `inclusive_ns`
 * has each process's weighted time with that of all below it.
 */
struct repeat costliest_repeat(const struct run *run,
                               const int64_t *inclusive_ns, int64_t min_count,
                               int64_t min_ns);

#endif
