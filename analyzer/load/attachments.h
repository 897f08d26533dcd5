#ifndef PT_LOAD_ATTACHMENTS_H
#define PT_LOAD_ATTACHMENTS_H

#include "model/run.h"

/*
 * Moves the phases of the compiler profiles stored in a trace to their
 * processes. A profile that cannot be read is reported in a note.
 */
void attachments_import(struct run *run);

#endif
