#ifndef PT_RECORD_RESPONSE_H
#define PT_RECORD_RESPONSE_H

#include "record/batch.h"

/*
 * Call it after sealing a START that has its paths. If that program takes
 * response files, adds a RESPONSE_FILE for each regular file that `argv` names
 * as `@file`, and for those that they name in turn: at most 64 files and 12 MB.
 */
void batch_add_response_files(struct batch *batch, char *const *argv);

#endif
