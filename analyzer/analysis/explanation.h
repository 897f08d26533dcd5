#ifndef PT_ANALYSIS_EXPLANATION_H
#define PT_ANALYSIS_EXPLANATION_H

/* What a report says about a build as a whole. */

#include "analysis/findings/findings.h"
#include "analysis/totals/memory_use.h"

struct explanation {
	size_t steps;
	struct critical_path path;
	struct memory_use memory;
	struct findings findings;
	int64_t alone_ns; /* during which exactly one process was at work */

	/* The first process that SIGKILL ended, or NONE, and what ran then. */
	uint32_t killed;
	size_t killed_count;
	struct holders at_kill;
};

/*
 * `hints` may be NULL. The result borrows from the run only. Release it with
 * explanation_release().
 */
struct explanation explanation_of(const struct run *run,
                                  const struct times *times,
                                  const struct links *links,
                                  const struct hints *hints);

void explanation_release(struct explanation *explanation);

#endif
