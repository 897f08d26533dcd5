#ifndef PT_TRACE_FILE_RECORDS_H
#define PT_TRACE_FILE_RECORDS_H

#include "trace/state.h"

/* Adds the state's FILES records to a run whose processes are final. */
void file_records_load(struct trace_state *state, const struct trace_ids *ids);

#endif
