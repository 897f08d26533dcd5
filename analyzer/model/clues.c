#include "model/clues.h"

const struct clue *clues_first(const struct clues *clues, uint32_t process)
{
	size_t count = clues ? clues->list.count : 0, low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (clues->list.items[middle].process < process)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && clues->list.items[low].process == process
	               ? &clues->list.items[low]
	               : NULL;
}

const struct clue *clues_next(const struct clues *clues,
                              const struct clue *clue)
{
	return clue != VECTOR_LAST(&clues->list) &&
	                       clue[1].process == clue->process
	               ? clue + 1
	               : NULL;
}

void clues_release(struct clues *clues)
{
	VECTOR_RELEASE(&clues->list);
	pool_release(&clues->strings);
}
