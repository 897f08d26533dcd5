#ifndef PT_CLI_WATCH_RECORDER_H
#define PT_CLI_WATCH_RECORDER_H

/*
 * Finds a launcher that is recording, by the files that it has open in /proc.
 * So `run` need not announce itself, and we take no lock that it could meet.
 */

#include "base/error.h"
#include "launch/sampler/proc.h"

#include <limits.h>

struct recorder {
	pid_t pid;
	int64_t born_ns; /* tells it from a later process with its pid */
	int trace;       /* the file that the build appends to */
	/* Where the trace stays. For a pipe, the file that is staged for it. */
	char destination[PATH_MAX];
	size_t others; /* more builds that would have suited */
};

/*
 * Finds the launcher that records into `file`. If that is NULL, finds the one
 * that was started in this directory, or else below it. Returns 0, or -1 with
 * `err` saying why there is none. The caller closes `trace`.
 */
int recorder_find(struct recorder *recorder, struct proc *proc,
                  const char *file, struct error *err);

bool recorder_is_alive(const struct recorder *recorder, struct proc *proc);

#endif
