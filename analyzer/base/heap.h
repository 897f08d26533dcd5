#ifndef PT_BASE_HEAP_H
#define PT_BASE_HEAP_H

/* A min-heap of indices, ordered by a key (such as a time), then by index. */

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

/* Removes and returns the least item. The heap must not be empty. */
struct keyed heap_pop(struct heap *heap);

/* Whether the least item has a key of at most `key`. */
static inline bool heap_due(const struct heap *heap, int64_t key)
{
	return heap->count > 0 && heap->items[0].key <= key;
}

/*
 * For top-N lists: pushes an item, but keeps only the `limit` items with the
 * largest keys. Of equal keys, the lower index ranks higher.
 */
void top_push(struct heap *top, size_t limit, int64_t key, uint32_t index);

/* Call once after the last top_push(), to read the items, largest first. */
void top_sort(struct heap *top);

#endif
