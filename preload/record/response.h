#ifndef PT_RECORD_RESPONSE_H
#define PT_RECORD_RESPONSE_H

#include "record/batch.h"

/*
 * Adds a RESPONSE_FILE for each regular file that `argv` names as `@file`, and
 * for those that they name in turn: at most 64 files and 12 MB.
 */
void batch_add_response_files(struct batch *batch, struct pt_stamp stamp,
                              char *const *argv);

#endif
