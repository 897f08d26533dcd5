#ifndef PT_IO_DISK_BUDGET_H
#define PT_IO_DISK_BUDGET_H

/*
 * A trace names files that we then read: dependency files, and programs for
 * their symbols. A trace may come from anyone, so one command reads at most
 * 256 MiB of such files, and 256 KiB more for each process. Any thread may call
 * these functions.
 */

#include "base/hash.h"

#include <stdbool.h>
#include <sys/stat.h>

void disk_budget_add_processes(size_t count);

/* Returns false, taking nothing, if less than `bytes` is left. */
bool disk_budget_take(uint64_t bytes);

/* The same for every path to one file, so that it can be read only once. */
static inline uint64_t file_identity(const struct stat *status)
{
	return hash_combine(hash_combine(0, status->st_dev), status->st_ino);
}

#endif
