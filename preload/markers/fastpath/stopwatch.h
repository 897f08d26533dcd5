#ifndef PT_MARKERS_FASTPATH_STOPWATCH_H
#define PT_MARKERS_FASTPATH_STOPWATCH_H

/*
 * A cheaper CLOCK_MONOTONIC for one thread's hooks. Even the vDSO costs half of
 * a short hooked call, so for some microseconds after each real reading we
 * extrapolate from the TSC. That interval bounds the error if the TSC drifts.
 */

#include <stdint.h>

#include "markers/phases/thread.h"

enum {
	STOPWATCH_SCALE_BITS = 32
};

/* Other architectures' timers may be too coarse, so they never extrapolate. */
static inline uint64_t processor_ticks(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	return 0;
#endif
}

/* Reads the real clock, recalibrates, and returns the time. */
uint64_t stopwatch_set(struct stopwatch *watch);

/* The result never decreases. */
static inline uint64_t stopwatch_read(struct stopwatch *watch)
{
	uint64_t ticks = processor_ticks() - watch->set.ticks;
	uint64_t ns = ticks < watch->valid_ticks
	                      ? watch->set.ns + (ticks * watch->scale >>
	                                         STOPWATCH_SCALE_BITS)
	                      : stopwatch_set(watch);

	if (ns > watch->latest_ns)
		watch->latest_ns = ns;
	return watch->latest_ns;
}

#endif
