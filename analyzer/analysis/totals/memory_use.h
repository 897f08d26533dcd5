#ifndef PT_ANALYSIS_TOTALS_MEMORY_USE_H
#define PT_ANALYSIS_TOTALS_MEMORY_USE_H

/* The anonymous and shared memory of all running processes, over time. */

#include "model/run.h"

/* A process, and the memory that it holds. */
struct holder {
	uint32_t process;
	int64_t bytes;
};

/* The processes that hold memory at one moment, the largest first. */
struct holders {
	VECTOR(struct holder) list;
};

void holders_sort(struct holders *holders);

struct memory_use {
	int64_t peak_bytes; /* UNKNOWN without data, and so is at_ns */
	int64_t at_ns;
	struct holders holders; /* at the peak */
	bool estimated;         /* because the run has no samples */
};

struct memory_change {
	int64_t time_ns;
	uint32_t process;
	int64_t bytes; /* the process's new size */
	int64_t bytes_before;
	int64_t total_bytes;
	bool settled; /* no other change follows at the same time */
};

typedef void memory_observer(const struct memory_change *change, void *context);

/* Calls `observe` for every change, in time order. */
void memory_replay(const struct run *run, memory_observer *observe,
                   void *context);

/* Release its list of holders. */
struct memory_use memory_use_of(const struct run *run);

/* The run's span, cut into equal slices. */
struct slicing {
	size_t count;
	double slices_per_ns;
};

struct slicing slicing_of(const struct run *run, size_t count);

/* A time outside the span is in the nearest slice. */
size_t slice_at(struct slicing slicing, int64_t time_ns);

/* Fills in the highest total of each of `count` equal slices of the run. */
void memory_over_time(const struct run *run, int64_t *bytes, size_t count);

/* The state of memory that is the highest of some consecutive slices. */
struct memory_moment {
	int64_t time_ns; /* when the state began */
	size_t slices;
	int64_t total_bytes;
	const struct holders *holders; /* valid during the visit */
};

typedef void moment_visitor(const struct memory_moment *moment, void *context);

/* Visits the moments of memory_over_time()'s slices, of which there are some.
 */
void holders_over_time(const struct run *run, size_t count,
                       moment_visitor *visit, void *context);

/*
 * Every process that was running just before `time_ns`, even with no memory on
 * record. Release the list.
 */
struct holders holders_before(const struct run *run, int64_t time_ns);

/* Whether a kill cut the build short, so that its sizes are lower bounds. */
bool cut_short_by_kill(const struct run *run);

#endif
