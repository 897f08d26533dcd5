#ifndef PT_LOAD_ATTACHMENTS_H
#define PT_LOAD_ATTACHMENTS_H

#include "model/run.h"

/*
 * Moves the phases of the compiler profiles stored in a trace to their
 * processes. A profile that cannot be read is reported in a note. If
 * `totals_suffice`, it keeps memory bounded by summing the shortest phases.
 */
void attachments_import(struct run *run, bool totals_suffice);

#endif
