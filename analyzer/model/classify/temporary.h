#ifndef PT_MODEL_CLASSIFY_TEMPORARY_H
#define PT_MODEL_CLASSIFY_TEMPORARY_H

/* Names that change from one build to the next: temporary files and hashes. */

#include "base/buffer.h"

#include <stdbool.h>

/*
 * True for a toolchain's temporary file, a pipe or /dev/null. We go by the name
 * and not the directory: real sources can be in /tmp, and TMPDIR is not
 * recorded.
 */
bool is_temporary(const char *path);

/*
 * If the directory whose path ends at `end` is of the form PACKAGE/HASH/out, as
 * in Cargo's newer layout, returns where the hash starts. Otherwise NULL.
 */
const char *hashed_dir_in(const char *path, const char *end);

/* Whether Cargo gave the file's name, or its directory, a hash. */
bool is_hashed(const char *path);

/*
 * Appends a form of `text` that is the same in every run of a build. Paths lose
 * their directories, and hashes and random parts become `#`: /tmp/ccA1b2C3.s
 * gives `#.s`. Different names can give the same result.
 */
void stable_name(struct buffer *into, const char *text);

#endif
