#ifndef PT_SYS_PAGES_H
#define PT_SYS_PAGES_H

/* Anonymous mappings, for data too large for a small stack. No heap is used. */

#include <stddef.h>

struct pages {
	char *data; /* NULL if there are none */
	size_t size;
};

/* Returns zeroed pages, or a NULL `data` on failure. */
struct pages pages_map(size_t size);

/* Accepts a NULL `data`, and sets it to NULL. */
void pages_unmap(struct pages *pages);

/* Zeroed memory that is never freed, or NULL. For start-up only. */
void *permanent_alloc(size_t size);

#endif
