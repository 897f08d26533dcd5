#ifndef PT_MARKERS_PHASES_STACK_BOUNDS_H
#define PT_MARKERS_PHASES_STACK_BOUNDS_H

/* A thread's own stack, as opposed to a coroutine's or a signal handler's. */

#include <stdbool.h>
#include <stdint.h>

struct stack_bounds {
	uintptr_t low;
	uintptr_t size; /* 0 if unknown */
};

struct stack_bounds stack_bounds_find(void);

static inline bool stack_holds(const struct stack_bounds *stack,
                               uintptr_t address)
{
	return address - stack->low < stack->size;
}

#endif
