#ifndef PT_MODEL_MERGE_H
#define PT_MODEL_MERGE_H

/* Gathers several runs in one, and moves each as a whole in time. */

#include "model/run.h"

struct id_range {
	uint32_t first;
	uint32_t end;
};

#define FOR_IDS(id, range)                                                     \
	for (uint32_t id = (range).first; id < (range).end; id++)

/* Where the items of what was one run lie within another. */
struct run_part {
	struct id_range processes;
	struct id_range threads;
	struct id_range phases;
	struct id_range gc_pauses;
	struct id_range samples;
};

struct run_part run_whole(const struct run *run);

/*
 * Appends the items, markers and notes of `from`, with their times unchanged,
 * and frees it. The values of the run as a whole are the caller's business.
 */
struct run_part run_absorb(struct run *into, struct run *from);

void run_shift(struct run *run, const struct run_part *part, int64_t by_ns);

/* Gives the part's threads, phases and pauses to a process. */
void run_assign(struct run *run, const struct run_part *part, uint32_t process);

/* Makes one thread of those with the same process and tid. Voids all parts. */
void run_unify_threads(struct run *run);

/* Puts the samples back in order of time. Voids all parts. */
void run_sort_samples(struct run *run);

#endif
