#include "model/hints.h"

size_t hints_before(const struct hints *hints, uint32_t process)
{
	size_t low = 0, high = hints->list.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hints->list.items[middle].process < process)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void hints_release(struct hints *hints)
{
	VECTOR_RELEASE(&hints->list);
	pool_release(&hints->strings);
}
