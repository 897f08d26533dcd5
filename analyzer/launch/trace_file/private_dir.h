#ifndef PT_LAUNCH_TRACE_FILE_PRIVATE_DIR_H
#define PT_LAUNCH_TRACE_FILE_PRIVATE_DIR_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

/*
 * Finds or makes a local directory that only this user can change. Its path is
 * the same on every run, and is valid in LD_PRELOAD. `preferred`, unless NULL,
 * is the first parent to try. Returns 0, or -1 with `err` filled.
 */
int private_dir(char path[PATH_MAX], const char *preferred, struct error *err);

/* True if appends to a file there may not be atomic, as on NFS. */
bool dir_is_remote(const char *path);

/* True if the path can be put in LD_PRELOAD as it is. */
bool path_suits_loader(const char *path);

#endif
