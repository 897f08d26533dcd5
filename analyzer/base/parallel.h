#ifndef PT_BASE_PARALLEL_H
#define PT_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* Numbered jobs that are done on all cores, and collected in order. */
struct parallel_jobs {
	size_t count;
	void *context;

	/* Runs on any thread, and returns the job's result. */
	void *(*work)(size_t job, void *context);
	/* Runs on the caller's thread. Returning false abandons the rest. */
	bool (*collect)(size_t job, void *result, void *context);
	/* Releases a result that will not be collected. */
	void (*discard)(void *result);
};

/*
 * Runs the jobs, keeping only a few uncollected results for each thread.
 * Returns false if `collect` abandoned them.
 */
bool parallel_run(const struct parallel_jobs *jobs);

#endif
