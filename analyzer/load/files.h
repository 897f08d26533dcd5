#ifndef PT_LOAD_FILES_H
#define PT_LOAD_FILES_H

/* Turns the paths that a user names into a list of files. */

#include "base/error.h"
#include "base/pool.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct file {
	const char *path;
	const char *dir;    /* the named directory above it, or NULL */
	int64_t written_ns; /* in Unix time, or UNKNOWN */
	uint64_t identity;  /* the same by any path; 0 for a pipe */
};

/* Describes a file that the user named. Borrows `path`. */
struct file file_named(const char *path);

/* A zeroed list is empty. */
struct files {
	VECTOR(struct file) list;
	struct pool paths;
};

/*
 * Adds `path` (borrowed), or if it is a directory, the files below it in order
 * of name. Skips links to directories, `*.old`, and hidden files other than
 * .ninja_log. Returns 0, or -1 with `err` filled.
 */
int files_add(struct files *files, const char *path, struct error *err);

/*
 * The file's path within its directory, without endings such as .json or .gz.
 * NULL for a pipe.
 */
const char *file_title(const struct file *file, struct pool *strings);

bool is_dir(const char *path);

void files_release(struct files *files);

#endif
