#ifndef PT_MODEL_CLUES_H
#define PT_MODEL_CLUES_H

/* What a build left on disk that tells more about it than its trace does. */

#include "base/pool.h"
#include "base/vector.h"

#include <stdint.h>

struct clue {
	uint32_t process;
	/* A file that its dependency file lists, or NULL. */
	const char *input;
	/* When it had written a crate's metadata, or UNKNOWN. */
	int64_t metadata_ns;
};

/* A zeroed one is empty. */
struct clues {
	VECTOR(struct clue) list; /* in order of process */
	struct pool strings;
};

static inline void clues_release(struct clues *clues)
{
	VECTOR_RELEASE(&clues->list);
	pool_release(&clues->strings);
}

#endif
