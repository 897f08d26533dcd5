#include "base/heap.h"

static bool precedes(struct keyed a, struct keyed b)
{
	return a.key != b.key ? a.key < b.key : a.index < b.index;
}

void heap_push(struct heap *heap, int64_t key, uint32_t index)
{
	struct keyed item = { key, index };

	VECTOR_RESERVE(heap, 1);
	size_t at = heap->count++;
	for (; at > 0 && precedes(item, heap->items[(at - 1) / 2]);
	     at = (at - 1) / 2)
		heap->items[at] = heap->items[(at - 1) / 2];
	heap->items[at] = item;
}

struct keyed heap_pop(struct heap *heap)
{
	struct keyed *items = heap->items;
	size_t count = --heap->count, at = 0;
	struct keyed least = items[0], last = items[count];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		if (child + 1 < count &&
		    precedes(items[child + 1], items[child]))
			child++;
		if (!precedes(items[child], last))
			break;
		items[at] = items[child];
	}
	items[at] = last;
	return least;
}

/* Indices are stored inverted, so that of equal keys the highest is dropped. */
void top_push(struct heap *top, size_t limit, int64_t key, uint32_t index)
{
	if (top->count == limit) {
		if (limit == 0 ||
		    precedes((struct keyed){ key, ~index }, top->items[0]))
			return;
		heap_pop(top);
	}
	heap_push(top, key, ~index);
}

void top_sort(struct heap *top)
{
	size_t count = top->count;

	while (top->count > 0) {
		struct keyed least = heap_pop(top);
		top->items[top->count] =
			(struct keyed){ least.key, ~least.index };
	}
	top->count = count;
}
