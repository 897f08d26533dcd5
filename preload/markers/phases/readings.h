#ifndef PT_MARKERS_PHASES_READINGS_H
#define PT_MARKERS_PHASES_READINGS_H

/* Reads the clock, and the more expensive CPU time and RSS. */

#include "markers/phases/thread.h"

#include <time.h>

/* The vDSO's clock_gettime, which nobody can hook, or else the system call. */
extern int (*read_clock)(clockid_t clock, struct timespec *time);

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec time;

	if (read_clock(clock, &time) != 0)
		return UINT64_MAX;
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t clock_now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

/* A marker's phase may start from a reading that is up to this old. */
extern uint64_t reading_lifetime_ns;

void readings_start(void);

/* Reads the calling thread. Reuses the RSS of a recent `earlier`, if given. */
struct reading reading_take(const struct reading *earlier);

/* Reads another thread of this process. Its user time is PT_UNMEASURED. */
struct reading reading_take_of(uint32_t tid);

#endif
