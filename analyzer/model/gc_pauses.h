#ifndef PT_MODEL_GC_PAUSES_H
#define PT_MODEL_GC_PAUSES_H

/* When each process collected garbage, which stops all of its threads. */

#include "model/run.h"

struct collections;

/*
 * Orders the run's pauses by process and start, and makes one of those that
 * overlap. Pauses with no process are joined only if `strays` is set.
 */
void collections_join(struct run *run, bool strays);

/* The pauses must be joined. Release the result with free(). */
struct collections *collections_index(const struct run *run);

/* The time in pauses, or UNKNOWN for a process with none on record. */
int64_t collections_within(const struct collections *collections,
                           uint32_t process, int64_t start_ns, int64_t end_ns);

#endif
