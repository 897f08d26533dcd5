#ifndef PT_TRACE_INNER_H
#define PT_TRACE_INNER_H

/* Reads the records about the inside of processes: phases, stacks, counters. */

#include "model/run.h"

/* An intact record of an inner kind. Its body is at least a pt_stamp. */
struct inner_record {
	const char *body;
	uint32_t size;
	uint8_t kind;
};

/* How the ids of a trace become those of the model. */
struct trace_ids {
	struct map images; /* by pt_stamp.process */
	struct map spawns; /* the child, by hash_combine(parent, spawn_ns) */
};

/*
 * Adds what `records`, in file order, tell of a run whose processes are
 * complete. A time in a record is run->monotonic_ns ahead of the model's.
 */
void inner_load(struct run *run, const struct trace_ids *ids,
                const struct inner_record *records, size_t count);

#endif
