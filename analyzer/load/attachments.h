#ifndef PT_LOAD_ATTACHMENTS_H
#define PT_LOAD_ATTACHMENTS_H

#include "model/run.h"

/*
 * Imports the profiles stored in a trace, each under its process, and
 * removes them. One that cannot be read becomes a note.
 */
void attachments_import(struct run *run);

#endif
