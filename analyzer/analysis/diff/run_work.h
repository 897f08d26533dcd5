#ifndef PT_ANALYSIS_DIFF_RUN_WORK_H
#define PT_ANALYSIS_DIFF_RUN_WORK_H

/* Checks that runs which should repeat one build did the same work. */

#include "base/error.h"
#include "model/run.h"

struct count_range {
	size_t least, most;
};

/* Over the successful runs so far. It starts zeroed. */
struct run_work {
	size_t runs;
	struct count_range programs;
	struct count_range tools; /* compilers, linkers and the like */
};

void run_work_add(struct run_work *work, const struct run *run);

/* Returns 0, or -1 with `err` saying how the runs in `source` differ. */
int run_work_check(const struct run_work *work, const char *source,
                   struct error *err);

#endif
