#ifndef PT_ANALYSIS_SIMULATE_WORKLOAD_H
#define PT_ANALYSIS_SIMULATE_WORKLOAD_H

/* What each node of a build needs, apart from the schedule that it ran in. */

#include "analysis/graph/steps.h"

struct task {
	/* With cores to spare. They include its launcher's time to start it. */
	int64_t wall_ns;
	int64_t cpu_ns;
	/* Its memory: the most in each of a few equal parts of its time. */
	size_t first_level;
	uint32_t levels;
};

struct workload {
	const struct step_graph *graph;
	struct task *tasks;      /* by node */
	int64_t *levels;         /* bytes */
	int64_t *resident_bytes; /* by group: its own, while its members run */
	bool has_role[ROLE_COUNT];
	bool crowded; /* steps queued for cores, which is taken out */
};

/*
 * `speedups` has a factor for each role, of which 1 changes nothing. Release
 * the result with workload_release().
 */
struct workload workload_of(const struct run *run,
                            const struct step_graph *graph,
                            const double speedups[ROLE_COUNT]);

void workload_release(struct workload *workload);

/* Fills in the levels and `resident_bytes`. */
void workload_add_memory(struct workload *workload, const struct run *run);

#endif
