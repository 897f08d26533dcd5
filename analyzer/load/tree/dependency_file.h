#ifndef PT_LOAD_TREE_DEPENDENCY_FILE_H
#define PT_LOAD_TREE_DEPENDENCY_FILE_H

/* Dependency files in make's syntax, as `cc -MD` writes them. */

#include "base/buffer.h"

#include <stdbool.h>

/*
 * Puts the next prerequisite in `path` and advances `*text` past it. Targets
 * are skipped. Returns false at the end of the text.
 */
bool dependency_file_next(const char **text, struct buffer *path);

#endif
