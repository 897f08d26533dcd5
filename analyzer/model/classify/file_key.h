#ifndef PT_MODEL_CLASSIFY_FILE_KEY_H
#define PT_MODEL_CLASSIFY_FILE_KEY_H

/*
 * A hash that is the same for every spelling of a path: relative or absolute,
 * and with any `.` or `..`. It does not look at the disk.
 */

#include <stddef.h>
#include <stdint.h>

/* Where relative paths start. A zeroed one is the root. */
struct dir {
	const char *path; /* borrowed */
	uint64_t key;
};

/* Accepts NULL. Costs nothing if `path` has the address that it had before. */
void dir_enter(struct dir *dir, const char *path);

uint64_t file_key(const struct dir *dir, const char *path, size_t length);

#endif
