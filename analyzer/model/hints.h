#ifndef PT_MODEL_HINTS_H
#define PT_MODEL_HINTS_H

/*
 * Dependency hints: what we learn from files that the build left on disk. A
 * hint has either `input` or `metadata_ns`. load/hints.c gathers them.
 */

#include "base/pool.h"
#include "base/vector.h"

#include <stdint.h>

struct hint {
	uint32_t process;
	/* How many threads rustc could keep busy after `metadata_ns`. */
	float parallelism;
	/* A file that the process's dependency file lists, or NULL. */
	const char *input;
	/* When rustc had written the crate's .rmeta file, or UNKNOWN. */
	int64_t metadata_ns;
};

/* A zeroed one is empty. */
struct hints {
	VECTOR(struct hint) list; /* in order of process */
	struct pool strings;
};

/* Counts the hints of earlier processes: the process's own come next. */
size_t hints_before(const struct hints *hints, uint32_t process);

void hints_release(struct hints *hints);

#endif
