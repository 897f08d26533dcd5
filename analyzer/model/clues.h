#ifndef PT_MODEL_CLUES_H
#define PT_MODEL_CLUES_H

/* What a build left on disk that tells more about it than its trace does. */

#include "base/pool.h"
#include "base/vector.h"

#include <stdint.h>

struct clue {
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
struct clues {
	VECTOR(struct clue) list; /* in order of process */
	struct pool strings;
};

/* The clues about one process, ending with NULL. `clues` may be NULL. */
const struct clue *clues_first(const struct clues *clues, uint32_t process);
const struct clue *clues_next(const struct clues *clues,
                              const struct clue *clue);

void clues_release(struct clues *clues);

#endif
