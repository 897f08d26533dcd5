#ifndef PT_BASE_ARENA_H
#define PT_BASE_ARENA_H

#include <stddef.h>

/* Many small allocations with one lifetime. A zeroed arena is empty. */
struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
};

/* Zeroed, and aligned for pointers and 64-bit numbers. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);

void *arena_copy(struct arena *arena, const void *data, size_t size);

/* A copy of `length` bytes with a NUL after them. */
char *arena_string(struct arena *arena, const char *text, size_t length);

void arena_release(struct arena *arena);

#define ARENA_NEW(arena, type, count)                                          \
	((type *)arena_allocate(arena, count, sizeof(type)))

#endif
