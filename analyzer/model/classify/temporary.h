#ifndef PT_MODEL_CLASSIFY_TEMPORARY_H
#define PT_MODEL_CLASSIFY_TEMPORARY_H

#include <stdbool.h>

/*
 * Whether a toolchain made this path up, or it stands for a pipe. Only the name
 * can tell: real sources lie in /tmp too, and TMPDIR is not recorded.
 */
bool is_temporary(const char *path);

/* Whether its name ends in a hash, like those of cargo's target/debug/deps. */
bool is_hashed(const char *path);

#endif
