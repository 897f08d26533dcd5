#ifndef PT_TRACE_PHASES_LARGE_COMPILES_H
#define PT_TRACE_PHASES_LARGE_COMPILES_H

/* Reads the phases of a very large build without ever holding them all. */

#include "trace/phases/phase_records.h"

/*
 * Whether the record is one of those that make such a trace large. Its body
 * must come from malloc, so that it can be freed as soon as it is read.
 */
bool is_bulky_record(unsigned kind);

/*
 * If there are very many phases, reads them one process at a time and sums the
 * shortest. It empties the records that it read, and frees the bulky ones.
 */
void large_compiles_load(struct run *run, const struct trace_ids *ids,
                         struct raw_record *records, size_t count);

#endif
