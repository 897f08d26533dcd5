#ifndef PT_MODEL_MERGE_H
#define PT_MODEL_MERGE_H

/*
 * Merges runs, such as a trace and the profiles that its compilers wrote.
 */

#include "model/run.h"

struct id_range {
	uint32_t first;
	uint32_t end;
};

#define FOR_IDS(id, range)                                                     \
	for (uint32_t id = (range).first; id < (range).end; id++)

/* The ids that an appended run's items got in the merged run. */
struct run_part {
	struct id_range processes;
	struct id_range threads;
	struct id_range phases;
	struct id_range includes;
	struct id_range gc_pauses;
	struct id_range samples;
};

struct run_part run_whole(const struct run *run);

/*
 * Appends the items, markers and notes of `from`, without changing their times,
 * and frees `from`. The caller updates run-wide values such as `wall_ns`.
 */
struct run_part run_append(struct run *into, struct run *from);

/* Adds `by_ns` to all the times of the part. */
void run_shift(struct run *run, const struct run_part *part, int64_t by_ns);

/* Gives the part's threads, phases, includes and pauses to a process. */
void run_assign(struct run *run, const struct run_part *part, uint32_t process);

/*
 * Joins threads with the same process and tid. Invalidates every run_part.
 */
void run_unify_threads(struct run *run);

/* Sorts the memory samples by time. Invalidates every run_part. */
void run_sort_samples(struct run *run);

#endif
