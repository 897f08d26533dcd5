#ifndef PT_MARKERS_BASE_ARENA_H
#define PT_MARKERS_BASE_ARENA_H

/* Zeroed blocks that are never freed, and not from the program's malloc. */

#include <stddef.h>

/* A zeroed store is empty. */
struct store {
	char *next;
	size_t left;
};

/* Both return NULL on failure. */
void *store_take(struct store *store, size_t size);
char *store_text(struct store *store, const char *text, size_t length);

#endif
