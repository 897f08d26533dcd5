#ifndef PT_MODEL_GC_PAUSES_H
#define PT_MODEL_GC_PAUSES_H

/* Garbage collection pauses. A pause stops every thread of its process. */

#include "model/run.h"

struct gc_index;

/*
 * Sorts the pauses by process and start, and joins those that overlap. Pauses
 * that have no process are joined only if `join_unassigned` is set.
 */
void gc_pauses_join(struct run *run, bool join_unassigned);

/* Call gc_pauses_join() first. Release the result with free(). */
struct gc_index *gc_index_new(const struct run *run);

/*
 * The time that a process was paused. UNKNOWN if it has no pause at all.
 */
int64_t gc_time_between(const struct gc_index *pauses, uint32_t process,
                        int64_t start_ns, int64_t end_ns);

#endif
