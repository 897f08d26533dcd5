#ifndef PT_LOAD_FILES_H
#define PT_LOAD_FILES_H

/* Turns the paths that a user names into a list of files. */

#include "base/arena.h"
#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct file {
	const char *path;
	const char *dir;    /* that it was found in, or NULL if it was named */
	int64_t written_ns; /* in Unix time, or UNKNOWN */
};

/* One that the user named. It borrows `path`. */
struct file file_named(const char *path);

/* A zeroed list is empty. */
struct files {
	VECTOR(struct file) list;
	struct arena paths;
};

/*
 * Adds `path`, which it borrows, or all the files below it in order of name.
 * Links to directories, `*.old` and all that is hidden but .ninja_log are
 * passed over. Returns 0, or -1 with `err` filled.
 */
int files_add(struct files *files, const char *path, struct error *err);

/*
 * What it is called within its directory, less the endings of profiles and of
 * compressed files. NULL for a pipe, which has no date and no telling name.
 */
const char *file_title(const struct file *file, struct pool *strings);

bool is_dir(const char *path);

void files_release(struct files *files);

#endif
