#ifndef PT_LAUNCH_SAMPLER_START_INDEX_H
#define PT_LAUNCH_SAMPLER_START_INDEX_H

/*
 * An index of recent START records, built by reading the trace as it grows. It
 * tells the sampler which processes are traced and need no description.
 */

#include "base/macros.h"
#include "base/map.h"
#include "base/vector.h"

#include <sys/types.h>

struct start_entry {
	uint64_t image;
	int64_t time_ns;
	uint32_t earlier; /* with the same pid and file, or NONE */
};

/* Start one as `{ .fd = trace, .offset = where its run begins }`. */
struct start_index {
	int fd;
	off_t offset;
	struct map latest;
	VECTOR(struct start_entry) entries;
};

/* Reads what has been appended, and may forget what it read before. */
void start_index_update(struct start_index *index);

/*
 * Finds the first image since `since_ns` with this pid (in its own namespace)
 * and executable (empty for a fork). Removes it and returns its id, or returns
 * 0.
 */
uint64_t start_index_take(struct start_index *index, pid_t pid,
                          const char *file, int64_t since_ns);

void start_index_release(struct start_index *index);

#endif
