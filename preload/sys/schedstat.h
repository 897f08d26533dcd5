#ifndef PT_SYS_SCHEDSTAT_H
#define PT_SYS_SCHEDSTAT_H

#include "format/machine_records.h"

/*
 * How long this process's living threads have run, and waited for a CPU.
 * `cpu_ns` is the process's CPU time, which shows whether it has had threads.
 */
struct pt_schedstat own_schedstat(uint64_t cpu_ns);

#endif
