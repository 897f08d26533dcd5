#ifndef PT_LAUNCH_TRACE_FILE_DESTINATION_H
#define PT_LAUNCH_TRACE_FILE_DESTINATION_H

/*
 * The trace file that the user asked for. The previous file is renamed, and is
 * only given up once the command has started.
 */

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

struct destination {
	const char *name; /* as given */
	bool is_default;  /* then the previous file is kept as .old */

	char path[PATH_MAX];   /* absolute */
	char backup[PATH_MAX]; /* of the previous file, or empty */
	int fd;                /* -1 until opened, or if the disk has no room */
	bool fresh;            /* we created it; else a stream or a mount */
	bool is_stream;        /* a device, a pipe or a descriptor */
	bool renumbered;       /* the default name was busy: we use NAME.N */
};

/* These return 0, or -1 with `err` filled and nothing changed. */

/* Checks that `name` can be written. A device or pipe is opened at once. */
int destination_check(struct destination *destination, const char *name,
                      bool is_default, struct error *err);

int destination_open(struct destination *destination, struct error *err);

/* Deletes the previous file, or keeps it as .old. */
void destination_commit(struct destination *destination);

/* Restores the previous file. */
void destination_roll_back(struct destination *destination);

/*
 * For a run that ends before it records anything. An earlier trace would pass
 * for this run's, so it is moved to NAME.old. If that exists, a name that the
 * user chose gets NAME.N.old. Returns 1 with the new path in `backup`, 0 if
 * there is no such trace, or -1 with `err` filled.
 */
int destination_set_aside(struct destination *destination, struct error *err);

/*
 * Creates a private, empty file at `path`, locked against other runs. Returns
 * its descriptor, or -1 with errno set: EEXIST if there is one.
 */
int create_locked(const char *path);

/* True if `path`, not followed, is the open file. */
bool path_is_file(const char *path, int fd);

#endif
