#ifndef PT_ANALYSIS_SIMULATE_SIMULATION_H
#define PT_ANALYSIS_SIMULATE_SIMULATION_H

/* Replays the steps of a build under other conditions. */

#include "analysis/simulate/workload.h"

struct conditions {
	uint32_t jobs; /* 0: each tool keeps its own limit */
	int cores;     /* 0: there is no lack of them */
};

struct prediction {
	uint32_t jobs;
	uint32_t widest; /* the most jobs that ran at once */
	int64_t wall_ns;
	int64_t peak_bytes; /* UNKNOWN if the run has no values for memory */
	bool lacks_memory;  /* for one job more */
};

/* The graph must have a step. */
struct prediction simulate(const struct workload *workload,
                           struct conditions conditions);

/*
 * The most jobs whose peak is within `bytes`, up to those of the conditions and
 * to those that the build can use. If none fit, it is the prediction for one.
 */
struct prediction simulate_within(const struct workload *workload,
                                  struct conditions conditions, int64_t bytes);

/* The limit of the tool that ran most steps: NONE if none, 0 if no tool. */
uint32_t recorded_jobs(const struct step_graph *graph);

#endif
