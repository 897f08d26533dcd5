#ifndef PT_OUTPUT_EXPORT_SLICES_H
#define PT_OUTPUT_EXPORT_SLICES_H

/*
 * A run as trees of time intervals, for timelines. Slices nest strictly: each
 * lies within its `outer`, and slices with the same `outer` do not overlap.
 *
 * A phase lies in its parent phase, and is clipped to it. A process contains
 * the phases of its main thread, and its children if they ran one at a time. A
 * slice that would overlap a sibling becomes the root of its own tree.
 */

#include "model/run.h"

enum slice_kind {
	SLICE_PROCESS,
	SLICE_THREAD, /* spans the phases of any thread but the main one */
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
	/* Slice indices in depth-first order, with siblings by start time. */
	uint32_t *order;
	/* By process: when it, or the last image that replaced it, ended. */
	int64_t *chain_ends;
};

/* Leaves out what has no start time. */
struct slices slices_of(const struct run *run);

/* Whether image `id` is drawn on the track of the image that exec'd it. */
bool slices_continues(const struct run *run, uint32_t id);

void slices_release(struct slices *slices);

#endif
