#ifndef PT_BASE_MEMORY_H
#define PT_BASE_MEMORY_H

/* Allocation that never returns NULL. Release the results with free(). */

#include <stddef.h>

/* `handler` must not return. Without one, running out of memory aborts. */
void memory_on_exhaustion(void (*handler)(void));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

void *reallocate(void *block, size_t count, size_t size)
	__attribute__((returns_nonnull));

char *duplicate(const char *text) __attribute__((returns_nonnull));

#define ALLOCATE(type, count) ((type *)allocate(count, sizeof(type)))

#endif
