#ifndef PT_ANALYSIS_SIMULATE_SIMULATION_H
#define PT_ANALYSIS_SIMULATE_SIMULATION_H

/* Replays the steps of a build under other conditions. */

#include "analysis/simulate/workload.h"

/* Shares of a node's time, from 0 to 1. */
struct shortening {
	double wall;
	double cpu;
};

/* A change to the build itself. A zeroed one changes nothing. */
struct variation {
	const struct shortening *shortened; /* by node, or NULL */
	uint32_t
		first; /* a step that starts before any other ready one, or 0 */
};

struct conditions {
	uint32_t jobs; /* 0: each tool keeps its own limit */
	double cores;  /* 0: unlimited */
	struct variation variation;
};

struct prediction {
	uint32_t jobs;
	uint32_t most_running; /* the most jobs that ran at once */
	int64_t wall_ns;
	int64_t peak_bytes;  /* UNKNOWN if the run has no values for memory */
	bool memory_limited; /* one more job would not fit */
};

/* The graph must have a step. One workload serves any number of calls. */
struct prediction simulate(const struct workload *workload,
                           struct conditions conditions);

/*
 * Predicts the most jobs whose peak memory fits `bytes`, but no more than
 * `conditions.jobs` or than the build can use. If none fit, predicts -j1.
 */
struct prediction simulate_within(const struct workload *workload,
                                  struct conditions conditions, int64_t bytes);

/* The -j of the tool that ran most steps: NONE if unlimited, 0 if no tool. */
uint32_t recorded_jobs(const struct step_graph *graph);

#endif
