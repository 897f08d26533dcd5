#ifndef PT_SYS_PAGES_H
#define PT_SYS_PAGES_H

/* Memory for what is too large for a small stack, without the program's heap.
 */

#include <stddef.h>

struct pages {
	char *data; /* NULL if there are none */
	size_t size;
};

/* Zeroed. Fails by returning none. */
struct pages pages_map(size_t size);

/* Accepts none, and leaves none. */
void pages_unmap(struct pages *pages);

/* Zeroed memory that lasts as long as the image, or NULL. For start-up only. */
void *lasting_memory(size_t size);

#endif
