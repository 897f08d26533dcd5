#ifndef PT_TRACE_PHASES_STACKS_H
#define PT_TRACE_PHASES_STACKS_H

#include "trace/phases/phase_records.h"

/*
 * Gives each process whose spawn has a stack among `records` its spawn_stack,
 * named from the files on this machine. A call without a symbol, or in a file
 * that has changed since, is FILE+0xADDRESS. Malformed stacks are left out.
 */
void stacks_load(struct run *run, const struct trace_ids *ids,
                 const struct raw_record *records, size_t count);

#endif
