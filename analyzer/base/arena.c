#include "base/arena.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
	ALIGNMENT = sizeof(uint64_t),
	FIRST_BLOCK_SIZE = 4 << 10,
	LARGEST_BLOCK_SIZE = 1 << 20,
};

struct arena_block {
	struct arena_block *older;
	size_t size;
	_Alignas(ALIGNMENT) char data[];
};

static void add_block(struct arena *arena, size_t needed)
{
	size_t size = FIRST_BLOCK_SIZE;
	if (arena->blocks)
		size = MIN(2 * arena->blocks->size, (size_t)LARGEST_BLOCK_SIZE);
	size = MAX(size, needed);

	struct arena_block *block = allocate(1, sizeof *block + size);
	block->older = arena->blocks;
	block->size = size;
	*arena = (struct arena){ block, block->data, size };
}

static void *take(struct arena *arena, size_t size, size_t alignment)
{
	size_t padding = -(uintptr_t)arena->next & (alignment - 1);
	if (!arena->next || padding + size > arena->left) {
		add_block(arena, size);
		padding = 0;
	}
	char *start = arena->next + padding;
	arena->next = start + size;
	arena->left -= padding + size;
	return start;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
	/* An impossible size fails like any other that is too large. */
	size_t total;
	if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
		total = SIZE_MAX / 2;
	return take(arena, total, ALIGNMENT);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = take(arena, size, ALIGNMENT);
	return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
	char *copy = take(arena, length + 1, 1);
	return length ? memcpy(copy, text, length) : copy;
}

void arena_release(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;
		arena->blocks = block->older;
		free(block);
	}
	*arena = (struct arena){ 0 };
}
