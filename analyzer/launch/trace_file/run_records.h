#ifndef PT_LAUNCH_TRACE_FILE_RUN_RECORDS_H
#define PT_LAUNCH_TRACE_FILE_RUN_RECORDS_H

/* The launcher's own records about a run. Each function adds to `records`. */

#include "base/buffer.h"
#include "format/launch_records.h"

#include <sys/resource.h>
#include <sys/types.h>

/* As RUN_BEGIN has it: an inode number, or 0. */
uint64_t own_pid_namespace(void);

/* Returns its stamp: the current time, and a new random id for the launcher. */
struct pt_stamp record_run_begin(struct buffer *records,
                                 const char *const *argv);

/* Records each of PATTERN[=LABEL],... as not yet matched by any process. */
void record_markers(struct buffer *records, struct pt_stamp begin,
                    const char *list);

void record_spawn(struct buffer *records, struct pt_stamp begin, pid_t child);

/* Returns the CPU time in `usage`. */
int64_t record_reap(struct buffer *records, struct pt_stamp stamp,
                    int64_t blocked_ns, pid_t child, int status,
                    const struct rusage *usage);

#endif
