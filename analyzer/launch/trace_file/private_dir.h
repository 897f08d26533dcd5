#ifndef PT_LAUNCH_TRACE_FILE_PRIVATE_DIR_H
#define PT_LAUNCH_TRACE_FILE_PRIVATE_DIR_H

#include "base/error.h"

#include <limits.h>
#include <stdbool.h>

/*
 * Finds or makes a local directory that only this user can change, whose path
 * is the same from run to run and fit for LD_PRELOAD. It lies in `preferred`
 * (or NULL) if that will do. Returns 0, or -1 with `err` filled.
 */
int private_dir(char path[PATH_MAX], const char *preferred, struct error *err);

/* True if appends to a file there may not be atomic, as on NFS. */
bool dir_is_remote(const char *path);

/* True if the loader takes the path as it stands. */
bool path_suits_loader(const char *path);

#endif
