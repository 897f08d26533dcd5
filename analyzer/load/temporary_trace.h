#ifndef PT_LOAD_TEMPORARY_TRACE_H
#define PT_LOAD_TEMPORARY_TRACE_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * Finds the newest trace that the library alone left in the temporary directory
 * for a command that was started in the current directory. It must be newer
 * than `since_ns`, a Unix time or UNKNOWN. Returns true if it has set `path`.
 */
bool find_temporary_trace(struct buffer *path, int64_t since_ns);

#endif
