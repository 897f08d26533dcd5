#ifndef PT_LAUNCH_SAMPLER_SCAN_H
#define PT_LAUNCH_SAMPLER_SCAN_H

/*
 * Follows this process's descendants from one round to the next, and encodes
 * what changed. A process whose CPU clock stands still has not forked, called
 * exec or touched memory, so an idle one costs a single system call.
 */

#include "launch/sampler/untraced.h"

struct census {
	struct proc proc;
	struct sightings sightings;
	struct watch_list processes;
	struct map by_pid;
	const struct pids *strangers; /* children that are no part of the run */
	struct pids found;
	struct proc_entry launcher;
	int64_t last_pid; /* on the whole machine, at the round before */
	int searches_due;

	int64_t previous_ns; /* of the round before, or the run's start */
	int64_t now_ns;
	int64_t walk_credit_ns; /* for sharing_update() */

	struct buffer samples;
	struct buffer records; /* for the caller to write and empty */
};

struct census_scope {
	uint64_t author;
	int64_t start_ns;
	const struct pids *strangers;
	int trace;
	off_t trace_offset; /* where the run's records begin */
};

/* Returns NULL, or why it cannot be taken. Close it either way. */
const char *census_open(struct census *census, struct census_scope scope);

void census_round(struct census *census);

/* Between rounds: attends to a process whose exit_fd has become ready. */
void census_notice_exit(struct census *census, pid_t pid);

/* Holds nothing back. Returns the CPU time of those that nobody has reaped. */
int64_t census_conclude(struct census *census);

void census_close(struct census *census);

#endif
