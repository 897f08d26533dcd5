#ifndef PT_TRACE_TRACE_H
#define PT_TRACE_TRACE_H

/* Reads phasetrace's own format into the model. */

#include "io/input.h"
#include "model/run.h"

/* How much of a file trace_recognizes() would like to see. */
enum {
	TRACE_HEAD_SIZE = 64 << 10
};

/* True if a record starts the bytes, or an intact one follows some damage. */
bool trace_recognizes(struct bytes head);

/*
 * Hands each run of a trace, which may be damaged or still growing, to `sink`,
 * with its processes linked but not classified. Returns 0, or -1 with `err`
 * filled if it cannot be read, has no intact record or is of a newer format.
 * If `totals_suffice`, a very large trace has its shortest phases summed.
 */
int trace_load(struct input *in, bool totals_suffice, struct run_sink sink,
               struct error *err);

#endif
