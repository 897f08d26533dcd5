#ifndef PT_LAUNCH_SAMPLER_SCAN_H
#define PT_LAUNCH_SAMPLER_SCAN_H

/*
 * Tracks the launcher's descendants from one scan to the next, and encodes what
 * changed as records. A process whose CPU clock stands still has not forked,
 * called exec or touched memory, so it costs a single system call.
 */

#include "launch/sampler/shmem.h"
#include "launch/sampler/untraced.h"

struct process_scanner {
	struct proc proc;
	struct untraced_finder finder;
	struct tracked_list processes;
	struct map by_pid;
	const struct pids *unrelated; /* children that are no part of the run */
	struct pids found;
	struct proc_entry launcher;
	int64_t last_pid; /* on the whole machine, at the previous scan */
	int searches_due;

	int64_t previous_ns; /* of the previous scan, or the run's start */
	int64_t now_ns;
	int64_t walk_credit_ns; /* for sharing_update() */
	struct shmem_totals shmem;

	struct buffer samples;
	struct buffer wait_samples;
	struct buffer records; /* for the caller to write and empty */
};

struct scan_scope {
	uint64_t launcher_id;
	int64_t start_ns;
	const struct pids *unrelated;
	int trace;
	const char *trace_path;
	off_t trace_offset; /* where the run's records begin */
};

/* Returns NULL, or the reason why we cannot scan. Close it either way. */
const char *scanner_open(struct process_scanner *scanner,
                         struct scan_scope scope);

void scanner_scan(struct process_scanner *scanner);

/* Call it between scans, when a process's exit_fd becomes readable. */
void scanner_on_exit(struct process_scanner *scanner, pid_t pid);

/* Encodes all that is pending. Returns the CPU time of unreaped processes. */
int64_t scanner_finish(struct process_scanner *scanner);

void scanner_close(struct process_scanner *scanner);

#endif
