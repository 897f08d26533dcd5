#ifndef PT_MODEL_CLASSIFY_SCHEDULERS_H
#define PT_MODEL_CLASSIFY_SCHEDULERS_H

/* The tools that run jobs side by side, and how each goes about it. */

#include "model/run.h"

struct scheduler {
	const char *tool;
	const char *jobs_option; /* the long one, or NULL */
	char jobs_letter;
	/* By default it runs this many more jobs than there are cores. */
	uint8_t beyond_cores;
	/* Its recursive calls share its slots. */
	bool jobserver;
	/* It finishes its list before it returns to what it skipped. */
	bool in_passes;
	/* It starts a process for each line of a job. */
	bool line_by_line;
	/* Its jobs name all they need, and take spare slots for threads. */
	bool crates;
};

/* Stands for a program that is only seen to run several children at once. */
extern const struct scheduler unknown_scheduler;

/* NULL for any other tool. */
const struct scheduler *scheduler_of(const struct process *process);

/* What its arguments ask for: NONE for no limit, and 0 if they do not say. */
uint32_t scheduler_jobs(const struct scheduler *scheduler,
                        const struct process *process);

/* A build tool that prepares a build, and so has no jobs of its own. */
bool is_generator(const struct process *process);

/* One that does so by running checks. */
bool is_configure(const struct process *process);

#endif
