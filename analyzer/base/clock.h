#ifndef PT_BASE_CLOCK_H
#define PT_BASE_CLOCK_H

#include "base/measure.h"

#include <time.h>

/* UNKNOWN if it is out of range, as the date of a file can be. */
static inline int64_t clock_ns(struct timespec time)
{
	if (time.tv_sec < 0 || time.tv_sec >= INT64_MAX / SECOND)
		return UNKNOWN;
	return time.tv_sec * SECOND + time.tv_nsec;
}

/* UNKNOWN for the CPU clock of a process that is gone. */
static inline int64_t clock_read(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) < 0 ? UNKNOWN : clock_ns(now);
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
