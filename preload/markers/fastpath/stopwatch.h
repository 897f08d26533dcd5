#ifndef PT_MARKERS_FASTPATH_STOPWATCH_H
#define PT_MARKERS_FASTPATH_STOPWATCH_H

/*
 * CLOCK_MONOTONIC for one thread's hooks. Even the vDSO's is half the cost of a
 * short call, so for some microseconds after each reading of it the processor's
 * ticks stand in. Ticks that jump or drift can do no more harm than that. Lean.
 */

#include <stdint.h>

#include "markers/phases/thread.h"

enum {
	STOPWATCH_SCALE_BITS = 32
};

/* Elsewhere the timer may be too coarse, and every reading is the true time. */
static inline uint64_t processor_ticks(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	return 0;
#endif
}

/* Returns the true time. */
uint64_t stopwatch_set(struct stopwatch *watch);

/* Never goes back. */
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
