#ifndef PT_LOAD_MERGER_H
#define PT_LOAD_MERGER_H

/* Merges the runs of many files into one, a file at a time. */

#include "load/merge_input.h"

/* A zeroed merger is empty. Later runs are copied into the first. */
struct merger {
	struct run *run;
	struct merge_inputs inputs;
	const char *description; /* shown if only one profile is merged */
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
