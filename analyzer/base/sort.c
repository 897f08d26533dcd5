#include "base/sort.h"

#include "base/macros.h"
#include "base/vector.h"

#include <string.h>

struct merge_buffer {
	VECTOR(struct keyed) items;
};

/* Merges two sorted runs. Only the left items that must move are copied. */
static void merge(struct keyed *left, struct keyed *right,
                  const struct keyed *end, struct merge_buffer *spare)
{
	struct keyed *to = right;
	while (to > left && to[-1].key > right->key)
		to--;

	size_t count = (size_t)(right - to);
	if (count == 0)
		return;
	VECTOR_RESERVE(&spare->items, count);
	const struct keyed *moved =
		memcpy(spare->items.items, to, count * sizeof *to);

	for (const struct keyed *last = moved + count; moved < last;)
		*to++ = right < end && right->key < moved->key ? *right++
		                                               : *moved++;
}

void sort_by_key(struct keyed *items, size_t count)
{
	struct merge_buffer spare = { 0 };

	for (size_t width = 1; width < count; width *= 2) {
		for (size_t at = 0; at + width < count; at += 2 * width)
			merge(items + at, items + at + width,
			      items + MIN(at + 2 * width, count), &spare);
	}
	VECTOR_RELEASE(&spare.items);
}
