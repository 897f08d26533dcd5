#ifndef PT_TRACE_MACHINE_H
#define PT_TRACE_MACHINE_H

/* Turns the records of format/machine_records.h into the model's values. */

#include "trace/state.h"

/* Keeps `seen` if it covers more of the pid's CPU time than what we have. */
void keep_schedstat(struct image *image, struct pt_schedstat seen);

/* Pass 3, while times are still absolute. It needs the CPU times. */
void resolve_machine(struct trace_state *state);

#endif
