#ifndef PT_TRACE_PHASES_PHASE_RECORDS_H
#define PT_TRACE_PHASES_PHASE_RECORDS_H

/* Reads what happened inside processes: phases, markers, stacks, counters. */

#include "model/run.h"

/* An intact record, not yet decoded. Its body holds at least a pt_stamp. */
struct raw_record {
	const char *body;
	uint32_t size;
	uint8_t kind;
};

/* Maps the ids in a trace to the model's process indices. */
struct trace_ids {
	struct map images; /* by pt_stamp.process */
	struct map spawns; /* the child, by hash_combine(parent, spawn_ns) */
};

/*
 * Adds `records`, which are in file order, to a run whose processes are final.
 * A record's time minus run->monotonic_ns is the model's time.
 */
void phase_records_load(struct run *run, const struct trace_ids *ids,
                        const struct raw_record *records, size_t count);

#endif
