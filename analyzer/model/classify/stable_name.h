#ifndef PT_MODEL_CLASSIFY_STABLE_NAME_H
#define PT_MODEL_CLASSIFY_STABLE_NAME_H

#include "base/buffer.h"

/*
 * Appends what stays of `text` when a build runs again or elsewhere: paths lose
 * their directories, and hashes and the random part of temporary names become
 * `#`. Different names can come out the same.
 */
void stable_name(struct buffer *into, const char *text);

/* The last `count` components of a path, or all of it. */
const char *path_tail(const char *path, int count);

#endif
