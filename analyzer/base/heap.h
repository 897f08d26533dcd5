#ifndef PT_BASE_HEAP_H
#define PT_BASE_HEAP_H

/* Indices that come out in order of a key, such as a time, then of index. */

#include "base/sort.h"
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed heap is empty. Its first item is the least. */
struct heap {
	struct keyed *items;
	size_t count;
	size_t capacity;
};

void heap_push(struct heap *heap, int64_t key, uint32_t index);

/* Takes out the least of a heap that is not empty. */
struct keyed heap_pop(struct heap *heap);

static inline bool heap_due(const struct heap *heap, int64_t key)
{
	return heap->count > 0 && heap->items[0].key <= key;
}

/* Orders two of `struct keyed` for qsort, as a heap would. */
int keyed_compare(const void *left, const void *right);

#endif
