#ifndef PT_SYS_CGROUP_H
#define PT_SYS_CGROUP_H

#include "format/machine_records.h"

/* Reads the caller's cgroup, of version 1 or 2: see PT_CGROUP_SYMBOL. */
pt_cgroup_function cgroup_read;

#endif
