#ifndef PT_SYS_CLOCK_H
#define PT_SYS_CLOCK_H

/* The kernel's clocks, even under a preloaded library that fakes the time. */

#include <stdint.h>

/* Makes readings cheap. Call it after symbols_start(). */
void clock_start(void);

uint64_t monotonic_ns(void);
uint64_t unix_ns(void);

#endif
