#ifndef PT_LAUNCH_SAMPLER_WAITS_H
#define PT_LAUNCH_SAMPLER_WAITS_H

/*
 * Follows how long a process waited for a CPU, and how long a signal kept it
 * stopped. The kernel counts the wait by thread, and forgets a thread that has
 * ended, so we keep each thread's last values.
 */

#include "base/map.h"
#include "format/machine_records.h"
#include "launch/sampler/proc.h"

/* A zeroed tracker has seen nothing. */
struct wait_tracker {
	VECTOR(struct pt_schedstat) threads;
	struct map by_tid;
	int64_t read_at_cpu_ns; /* the process's CPU time at the last reading */
	struct pt_wait_sample sum;
	struct pt_wait_sample written;
};

/* Reads the threads, if the process has computed enough since the last time. */
void waits_update(struct wait_tracker *waits, struct proc *proc, pid_t pid,
                  int threads, int64_t cpu_ns);

/* Adds a pt_wait_sample to `samples`, if there is enough that is new. */
void waits_write(struct wait_tracker *waits, pid_t pid, bool stopped,
                 struct buffer *samples);

void waits_release(struct wait_tracker *waits);

#endif
