#ifndef PT_LAUNCH_SAMPLER_START_INDEX_H
#define PT_LAUNCH_SAMPLER_START_INDEX_H

/*
 * The images that have lately written their own START, found by following the
 * trace as it grows. The sampler need not describe those.
 */

#include "base/buffer.h"
#include "base/map.h"
#include "base/vector.h"

#include <sys/types.h>

struct roll_entry {
	uint64_t image;
	int64_t time_ns;
	uint32_t earlier; /* with the same pid and file, or NONE */
};

/* Start one as `{ .fd = trace, .offset = where its run begins }`. */
struct roll {
	int fd;
	off_t offset;
	struct map latest;
	VECTOR(struct roll_entry) entries;
};

/* Reads what has been appended, and may forget what it read before. */
void roll_catch_up(struct roll *roll);

/*
 * Strikes off and returns the id of the first image since `since_ns` with that
 * pid in its own namespace and that file, which is empty for a fork; or 0.
 */
uint64_t roll_claim(struct roll *roll, pid_t pid, const char *file,
                    int64_t since_ns);

void roll_release(struct roll *roll);

#endif
