#ifndef PT_MARKERS_STACKS_STACKS_H
#define PT_MARKERS_STACKS_STACKS_H

/* --stacks: records the call stack of each spawn. */

#include <stdint.h>

void stacks_start(void);

/* Allocates nothing, and is safe in a signal handler. */
void stacks_capture(uint64_t spawn_ns);

#endif
