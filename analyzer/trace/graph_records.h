#ifndef PT_TRACE_GRAPH_RECORDS_H
#define PT_TRACE_GRAPH_RECORDS_H

/* Reads the records of format/graph_records.h. */

#include "trace/phases/phase_records.h"

bool is_graph_record(unsigned kind);

/*
 * Adds the targets, jobs and hints in `records` to a run whose processes are
 * final. A job is left out if a target that it needs was lost.
 */
void graph_records_load(struct run *run, const struct trace_ids *ids,
                        const struct raw_record *records, size_t count);

#endif
