#ifndef PT_BASE_PATH_H
#define PT_BASE_PATH_H

/* Paths as text: nothing here looks at a file system. */

#include "base/buffer.h"

/*
 * Sets `into` to `path` resolved against `dir`, without `.`, `..` or doubled
 * slashes. `dir` may be NULL.
 */
const char *path_resolve(struct buffer *into, const char *dir,
                         const char *path);

/* The part of `path` below `dir`, or NULL. `dir` may be NULL. */
const char *path_below(const char *path, const char *dir);

/*
 * The last word of a command that looks like a file, since it has a slash or an
 * extension and is no option. Returns NULL, or the word and sets `length`.
 */
const char *last_file_word(const char *command, size_t *length);

#endif
