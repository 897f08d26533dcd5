#ifndef PT_LOAD_MERGER_H
#define PT_LOAD_MERGER_H

/* Makes one run of the finished runs of many files, as they arrive. */

#include "load/piece.h"

/* A zeroed merger is empty. The first run is kept, and so costs no copy. */
struct merger {
	struct run *run;
	struct pieces pieces;
	const char *description; /* of the first profile */
	size_t traces;
};

/* Each takes over the run. `written_ns` is the file's date, or UNKNOWN. */
void merger_add_trace(struct merger *merger, struct run *run);
void merger_add_profile(struct merger *merger, const struct profile *profile,
                        int64_t written_ns);

/* Returns the run, or NULL if nothing was added, and empties the merger. */
struct run *merger_finish(struct merger *merger);

void merger_release(struct merger *merger);

#endif
