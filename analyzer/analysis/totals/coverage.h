#ifndef PT_ANALYSIS_TOTALS_COVERAGE_H
#define PT_ANALYSIS_TOTALS_COVERAGE_H

/* How much of a classified run was seen, and where the rest may have gone. */

#include "model/run.h"

enum {
	OPAQUE_CAUSE_COUNT = OPAQUE_SHUT_OUT + 1
};

/* A tool whose work happens where no preload can follow. */
struct blind_spot {
	const char *tool;
	const char *remark; /* a sentence that lacks the tool as its subject */
};

/* The opaque processes behind one opaque_cause. */
struct opaque_tally {
	int64_t count;
	uint32_t longest;
};

struct coverage {
	int64_t processes;
	int64_t opaque;
	int64_t unfinished;
	int64_t unmeasured; /* processes whose CPU time is unknown */

	struct opaque_tally opaque_by_cause[OPAQUE_CAUSE_COUNT];

	int64_t seen_cpu_ns;  /* of the listed processes, or UNKNOWN */
	int64_t total_cpu_ns; /* UNKNOWN without the kernel's total */

	VECTOR(struct blind_spot) blind_spots; /* one for each tool */
	bool hides_links; /* a link may have happened out of sight */
};

/*
 * The run's CPU time: the kernel's total or the sum over the processes,
 * whichever is larger. UNKNOWN if neither was measured.
 */
int64_t run_cpu_ns(const struct run *run);

/* Release its `blind_spots` with VECTOR_RELEASE(). */
struct coverage coverage_measure(const struct run *run);

/* The attributed share of the CPU time, from 0 to 1, or NAN. */
double coverage_cpu_seen(const struct coverage *coverage);

#endif
