#ifndef PT_ANALYSIS_SIMULATE_WORKLOAD_H
#define PT_ANALYSIS_SIMULATE_WORKLOAD_H

/* The time and memory that each node needs, whatever the schedule. */

#include "analysis/graph/steps.h"

struct task {
	/* Without CPU contention, and including the time to launch it. */
	int64_t wall_ns;
	int64_t cpu_ns;
	/* Its time is cut into equal segments, each with its peak memory. */
	size_t first_segment;
	uint32_t segments;
};

struct workload {
	const struct step_graph *graph;
	struct task *tasks;      /* by node */
	int64_t *segment_bytes;  /* peak memory, by segment */
	int64_t *resident_bytes; /* by group: the launcher's own memory */
	/* Links whose own LTO could not be given a speed-up of its own. */
	size_t hidden_lto_links;
	bool has_role[ROLE_COUNT];
	bool had_contention; /* CPU waits were subtracted from the times */
	bool had_stops;      /* and so was time stopped by a signal */
};

/*
 * `speedups` has a factor for each role; 1 changes nothing. Release the result
 * with workload_release().
 */
struct workload workload_of(const struct run *run,
                            const struct step_graph *graph,
                            const double speedups[ROLE_COUNT]);

void workload_release(struct workload *workload);

/* Fills in the segments and `resident_bytes`. */
void workload_add_memory(struct workload *workload, const struct run *run);

#endif
