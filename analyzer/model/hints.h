#ifndef PT_MODEL_HINTS_H
#define PT_MODEL_HINTS_H

/* What a build left on disk that tells more about it than its trace does. */

#include "base/pool.h"
#include "base/vector.h"

#include <stdint.h>

struct hint {
	uint32_t process;
	/* With `metadata_ns`: the threads that the rest of its work could use.
	 */
	float parallelism;
	/* A file that its dependency file lists, or NULL. */
	const char *input;
	/* When it had written a crate's metadata, or UNKNOWN. */
	int64_t metadata_ns;
};

/* A zeroed one is empty. */
struct hints {
	VECTOR(struct hint) list; /* in order of process */
	struct pool strings;
};

/* The hints about one process, ending with NULL. `hints` may be NULL. */
const struct hint *hints_first(const struct hints *hints, uint32_t process);
const struct hint *hints_next(const struct hints *hints,
                              const struct hint *hint);

void hints_release(struct hints *hints);

#endif
