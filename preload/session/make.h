#ifndef PT_SESSION_MAKE_H
#define PT_SESSION_MAKE_H

/*
 * Reads GNU make's dependency graph from its memory. make exports its globals
 * for its `load` directive, and when a wait call returns, the child is still in
 * its list of running jobs.
 */

#include "record/batch.h"

#include <sys/types.h>

/*
 * Call it when this process has reaped `child`. Adds the child's JOB, and a
 * TARGET for all that the job needs and that no earlier call added. Adds
 * nothing unless this process is a version of make that we know.
 */
void batch_add_make_job(struct batch *batch, struct pt_stamp stamp,
                        pid_t child);

#endif
