#ifndef PT_TESTS_PLANNED_BUILD_H
#define PT_TESTS_PLANNED_BUILD_H

/* Builds of known steps, as a plain scheduler would run them. */

#include "model/run.h"

enum {
	STEPS = 24,
	MB = 1000000,
};

/* A step needs only earlier ones. The last is a link, and needs all. */
struct plan {
	int64_t wall_ns[STEPS];
	int64_t bytes[STEPS];
	uint32_t needs[STEPS]; /* a bit for each */
};

struct schedule {
	int order[STEPS];
	int64_t start_ns[STEPS];
	int64_t wall_ns;
	int64_t peak_bytes;
	uint32_t at_peak;
};

struct plan random_plan(uint64_t seed);

/* As ninja does: whenever a slot is free, the first step that is ready. */
struct schedule schedule_of(const struct plan *plan, int jobs);

/* Step i has the pid i. Its command names its files if `named`. */
struct run *run_of(const struct plan *plan, int jobs, bool named);

/* Adds a line of a sketch, with these times. */
struct process *add_timed(struct run *run, const char *line, int64_t start_ns,
                          int64_t wall_ns);

#endif
