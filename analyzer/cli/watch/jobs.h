#ifndef PT_CLI_WATCH_JOBS_H
#define PT_CLI_WATCH_JOBS_H

/*
 * What a build is running at this moment. The launcher's descendants in /proc
 * become a small run, which is classified and divided into steps like any
 * other. So the cost depends on the processes that are alive, not on the
 * trace's size.
 */

#include "cli/watch/tail.h"
#include "launch/sampler/proc.h"

struct running_job {
	const char *name;
	const char *tool; /* the program that is doing its work */
	pid_t pid;
	int64_t age_ns;
	int64_t cpu_ns; /* with its children, also those that have ended */
	int64_t memory_bytes;
	double cores; /* that it kept busy since the previous look */
	bool stopped;
};

/* A zeroed one has not looked yet. */
struct running_jobs {
	VECTOR(struct running_job) list; /* oldest first */
	struct pool strings;
	int64_t time_ns;
	int64_t cpu_ns;       /* of the whole build, build tools included */
	int64_t memory_bytes; /* likewise */
	double cores;
};

/* Replaces `jobs` by a new look. Rates are measured from the one before. */
void running_jobs_update(struct running_jobs *jobs, struct proc *proc,
                         pid_t launcher, const struct trace_tail *tail);

void running_jobs_release(struct running_jobs *jobs);

#endif
