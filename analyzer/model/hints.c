#include "model/hints.h"

const struct hint *hints_first(const struct hints *hints, uint32_t process)
{
	size_t count = hints ? hints->list.count : 0, low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hints->list.items[middle].process < process)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && hints->list.items[low].process == process
	               ? &hints->list.items[low]
	               : NULL;
}

const struct hint *hints_next(const struct hints *hints,
                              const struct hint *hint)
{
	return hint != VECTOR_LAST(&hints->list) &&
	                       hint[1].process == hint->process
	               ? hint + 1
	               : NULL;
}

void hints_release(struct hints *hints)
{
	VECTOR_RELEASE(&hints->list);
	pool_release(&hints->strings);
}
