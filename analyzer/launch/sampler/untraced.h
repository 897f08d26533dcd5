#ifndef PT_LAUNCH_SAMPLER_UNTRACED_H
#define PT_LAUNCH_SAMPLER_UNTRACED_H

/*
 * Finds the processes that write no START, such as static programs, and writes
 * a SAMPLED_PROCESS record for each.
 */

#include "launch/sampler/start_index.h"
#include "launch/sampler/tracked.h"

struct untraced_finder {
	struct proc *proc;
	struct start_index starts;
	bool starts_are_current; /* clear it before each scan */
	struct buffer *records;
	uint64_t launcher_id;
	const char *trace_path;
};

/* Moves an UNEXAMINED or AWAITING_START process to its next state, if due. */
void untraced_check(struct untraced_finder *finder,
                    struct tracked_process *process, int64_t now_ns);

/* Stops waiting for a START: the image has ended, or the run has. */
void untraced_decide(struct untraced_finder *finder,
                     struct tracked_process *process);

#endif
