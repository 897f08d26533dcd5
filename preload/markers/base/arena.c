#include "markers/base/arena.h"

#include "sys/pages.h"

#include <string.h>

enum {
	CHUNK_SIZE = 64 << 10
};

void *arena_alloc(struct arena *arena, size_t size)
{
	size = (size + 7) & ~(size_t)7;
	if (size > CHUNK_SIZE / 4)
		return pages_map(size).data;
	if (size > arena->left) {
		struct pages chunk = pages_map(CHUNK_SIZE);

		if (!chunk.data)
			return NULL;
		*arena = (struct arena){ chunk.data, chunk.size };
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

char *arena_copy(struct arena *arena, const char *text, size_t length)
{
	char *copy = arena_alloc(arena, length + 1);

	return copy ? memcpy(copy, text, length) : NULL;
}
