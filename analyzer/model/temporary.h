#ifndef PT_MODEL_TEMPORARY_H
#define PT_MODEL_TEMPORARY_H

#include <stdbool.h>

/*
 * Whether a toolchain made this path up, or it stands for a pipe. Only the name
 * can tell: real sources lie in /tmp too, and TMPDIR is not recorded.
 */
bool is_temporary(const char *path);

#endif
