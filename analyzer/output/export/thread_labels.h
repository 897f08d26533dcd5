#ifndef PT_OUTPUT_EXPORT_THREAD_LABELS_H
#define PT_OUTPUT_EXPORT_THREAD_LABELS_H

/* Thread names. If two threads of a process share a name, each gets its id. */

#include "model/run.h"

struct thread_labels {
	const char **by_thread;
	struct pool strings;
};

/* Borrows from `run`. */
struct thread_labels thread_labels_of(const struct run *run);

/* NULL for NONE. */
static inline const char *thread_label(const struct thread_labels *labels,
                                       uint32_t thread)
{
	return thread == NONE ? NULL : labels->by_thread[thread];
}

void thread_labels_release(struct thread_labels *labels);

#endif
