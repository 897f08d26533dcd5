#ifndef PT_MARKERS_STACKS_STACK_RECORD_H
#define PT_MARKERS_STACKS_STACK_RECORD_H

#include <stddef.h>
#include <stdint.h>

/*
 * Appends the stack of a spawn to the trace, without the calls that lie in our
 * own libraries or in no file. At most PT_MAX_FRAMES, and one thread at a time.
 */
void stack_record(uint64_t spawn_ns, const uintptr_t *calls, size_t count);

#endif
