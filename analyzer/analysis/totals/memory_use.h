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

/* Fills in the highest total of each of `count` equal slices of the run. */
void memory_over_time(const struct run *run, int64_t *bytes, size_t count);

/*
 * Every process that was running just before `time_ns`, even with no memory on
 * record. Release the list.
 */
struct holders holders_before(const struct run *run, int64_t time_ns);

/* Whether a kill cut the build short, so that its sizes are lower bounds. */
bool cut_short_by_kill(const struct run *run);

#endif
