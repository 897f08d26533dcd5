#ifndef PT_MARKERS_STACKS_UNWINDER_H
#define PT_MARKERS_STACKS_UNWINDER_H

/* libunwind, loaded so that the program sees none of its symbols or pipes. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool unwinder_load(void);

/*
 * Stores an address inside each active call, innermost first, and returns the
 * count. For one thread at a time. Takes the loader's lock.
 */
size_t unwinder_walk(uintptr_t *calls, size_t capacity);

#endif
