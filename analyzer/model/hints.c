#include "model/hints.h"

#include "model/run.h"

struct hint_span hints_of(const struct run *run, uint32_t process)
{
	const struct hint *hints = run->hints.items;
	size_t low = 0, high = run->hints.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hints[middle].process < process)
			low = middle + 1;
		else
			high = middle;
	}
	while (high < run->hints.count && hints[high].process == process)
		high++;
	return (struct hint_span){ high > low ? hints + low : NULL,
		                   high - low };
}
