#include "markers/base/arena.h"

#include "sys/pages.h"

#include <string.h>

enum {
	CHUNK_SIZE = 64 << 10
};

void *store_take(struct store *store, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (size > CHUNK_SIZE / 4)
		return pages_map(size).data;
	if (size > store->left) {
		struct pages chunk = pages_map(CHUNK_SIZE);

		if (!chunk.data)
			return NULL;
		*store = (struct store){ chunk.data, chunk.size };
	}
	store->next += size;
	store->left -= size;
	return store->next - size;
}

char *store_text(struct store *store, const char *text, size_t length)
{
	char *copy = store_take(store, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}
