#ifndef PT_BASE_CLOCK_H
#define PT_BASE_CLOCK_H

#include "base/measure.h"

#include <time.h>

/* UNKNOWN for the CPU clock of a process that is gone. */
static inline int64_t clock_read(clockid_t clock)
{
	struct timespec now;

	if (clock_gettime(clock, &now) < 0)
		return UNKNOWN;
	return now.tv_sec * SECOND + now.tv_nsec;
}

/* Reads the clock that traces use. */
static inline int64_t clock_now(void)
{
	return clock_read(CLOCK_MONOTONIC);
}

/* Converts a timeout. A negative timeout becomes zero. */
static inline struct timespec clock_span(int64_t ns)
{
	if (ns < 0)
		ns = 0;
	return (struct timespec){ ns / SECOND, ns % SECOND };
}

#endif
