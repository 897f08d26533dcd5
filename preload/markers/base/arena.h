#ifndef PT_MARKERS_BASE_ARENA_H
#define PT_MARKERS_BASE_ARENA_H

/* Allocates zeroed blocks that are never freed, without calling malloc. */

#include <stddef.h>

/* A zeroed arena is empty. */
struct arena {
	char *next;
	size_t left;
};

/* Both return NULL on failure. */
void *arena_alloc(struct arena *arena, size_t size);
char *arena_copy(struct arena *arena, const char *text, size_t length);

#endif
