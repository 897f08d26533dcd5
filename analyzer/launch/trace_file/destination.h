#ifndef PT_LAUNCH_TRACE_FILE_DESTINATION_H
#define PT_LAUNCH_TRACE_FILE_DESTINATION_H

/*
 * The file that the user asked for. What it held is kept aside until the
 * command is known to have started.
 */

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

struct destination {
	const char *name; /* as given */
	bool is_default;  /* never followed; the earlier one is kept as .old */

	char path[PATH_MAX];  /* absolute */
	char aside[PATH_MAX]; /* where the earlier file waits, or empty */
	int fd;               /* -1 until opened, or if the disk has no room */
	bool fresh;           /* we created it; else a stream or a mount */
	bool is_stream;       /* a device, a pipe or a descriptor */
	bool renumbered;      /* another run was writing the default */
};

/* These return 0, or -1 with `err` filled and nothing changed. */

/* Refuses a `name` that cannot be written. Only opens a device or pipe. */
int destination_check(struct destination *destination, const char *name,
                      bool is_default, struct error *err);

int destination_open(struct destination *destination, struct error *err);

/* Gives up what the file held before. */
void destination_commit(struct destination *destination);

/* Puts it back. */
void destination_roll_back(struct destination *destination);

/*
 * Creates a private, empty file at `path`, locked against other runs. Returns
 * its descriptor, or -1 with errno set: EEXIST if there is one.
 */
int create_locked(const char *path);

/*
 * Locks the regular file at `path`, so that it may be moved. Returns its
 * descriptor, or -1 with errno set: EEXIST if another run has it.
 */
int lock_existing(const char *path);

/* True if `path`, not followed, is the open file. */
bool path_is_file(const char *path, int fd);

#endif
