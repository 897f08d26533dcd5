#ifndef PT_MODEL_CLASSIFY_SCHEDULERS_H
#define PT_MODEL_CLASSIFY_SCHEDULERS_H

/* How a build tool runs parallel jobs. The values are in tools.c. */

#include "model/run.h"

struct scheduler {
	const char *jobs_option; /* such as "--jobs", or NULL */
	char jobs_letter;
	/* By default it runs this many more jobs than there are cores. */
	uint8_t beyond_cores;
	/* Recursive invocations share one set of job slots. */
	bool jobserver;
	/* It tries all later targets before it retries a blocked one. */
	bool in_passes;
	/*
	 * Its jobs are rustc's: they name all their dependencies, and use free
	 * job slots for extra threads.
	 */
	bool crates;
};

/* For an unknown program that was seen to run several children at once. */
extern const struct scheduler unknown_scheduler;

/* Returns NULL if the tool is not known to run parallel jobs. */
const struct scheduler *scheduler_of(const struct process *process);

/* The value of -j: NONE for no limit, and 0 if the option is absent. */
uint32_t scheduler_jobs(const struct scheduler *scheduler,
                        const struct process *process);

/* Whether make's command line has a flag, as in -k, -skj8 or --keep-going. */
bool make_has_flag(const struct process *make, char letter, const char *name);

/* True for tools like cmake, which prepare a build and run no jobs. */
bool is_generator(const struct process *process);

/* True for a `configure` script. */
bool is_configure(const struct process *process);

#endif
