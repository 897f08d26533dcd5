#ifndef PT_OUTPUT_EXPORT_SLICES_H
#define PT_OUTPUT_EXPORT_SLICES_H

/*
 * A run as a forest of intervals that nest strictly: each lies within its
 * `outer`, and those with the same `outer` do not overlap.
 *
 * A process holds the phases of its main thread, and its children if they ran
 * one at a time. Whatever does not fit is the root of a tree of its own.
 */

#include "model/run.h"

enum slice_kind {
	SLICE_PROCESS,
	SLICE_THREAD, /* spans the phases of a further thread */
	SLICE_PHASE,
	SLICE_PAUSE,
};

struct slice {
	int64_t start_ns;
	int64_t end_ns;
	uint32_t subject; /* its index in the run; a thread's may be NONE */
	uint32_t process; /* or NONE */
	uint32_t outer;   /* or NONE */
	enum slice_kind kind;
};

struct slices {
	VECTOR(struct slice) list; /* starts with the processes, by id */
	/* Tree after tree in order of start, each slice before those in it. */
	uint32_t *order;
	/* By process: when it, or the last image that replaced it, ended. */
	int64_t *chain_ends;
};

/* Leaves out what has no start time. */
struct slices slices_of(const struct run *run);

/* Whether `id` goes on in the place of the image that it replaced. */
bool slices_continues(const struct run *run, uint32_t id);

void slices_release(struct slices *slices);

#endif
