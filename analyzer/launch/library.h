#ifndef PT_LAUNCH_LIBRARY_H
#define PT_LAUNCH_LIBRARY_H

#include "base/error.h"
#include "format/machine_records.h"
#include "format/variables.h"

#include <limits.h>

/* The libphasetrace.so that belongs with this command. */
struct library {
	char path[PATH_MAX]; /* fit for LD_PRELOAD */
	pt_launch_function *launch;
	pt_cgroup_function *read_cgroup;
};

/* Finds and loads it, permanently. Returns 0, or -1 with `err` filled. */
int library_load(struct library *library, struct error *err);

#endif
