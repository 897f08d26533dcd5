#ifndef PT_CLI_WATCH_PROGRESS_H
#define PT_CLI_WATCH_PROGRESS_H

/* Counts a running build's steps, and compares them with an earlier build's. */

#include "cli/watch/tail.h"

struct timed_step {
	uint64_t key; /* the same for the same command in another build */
	int64_t start_ns;
	int64_t wall_ns; /* so far */
	bool done;
};

struct timed_steps {
	VECTOR(struct timed_step) list;
	int64_t wall_ns; /* of the run */
};

/* A zeroed one has counted nothing yet. */
struct build_progress {
	size_t run;         /* the tail's number for the run that was counted */
	int64_t counted_ns; /* on clock_now() */
	size_t done;
	struct timed_steps previous; /* empty if there is no such build */
	/* The previous build has these steps, so it says what is to come. */
	bool follows_previous;
	int64_t left_ns; /* at `counted_ns`, if it follows_previous */
};

/*
 * Takes time in proportion to the run so far. Looks for the previous build in
 * the tail, beside `destination`, and in the run's directory.
 */
void build_progress_update(struct build_progress *progress,
                           const struct trace_tail *tail,
                           const char *destination);

void build_progress_release(struct build_progress *progress);

#endif
