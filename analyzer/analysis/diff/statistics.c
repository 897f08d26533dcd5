#include "analysis/diff/statistics.h"

#include "base/macros.h"
#include "base/memory.h"

#include <stdlib.h>

static int compare_values(const void *left, const void *right)
{
	return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int64_t half_distance(int64_t low, int64_t high)
{
	return (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
}

struct spread spread_of(const int64_t *values, size_t count)
{
	struct spread spread = { 0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };
	int64_t *sorted = ALLOCATE(int64_t, count);

	for (size_t i = 0; i < count; i++) {
		if (known(values[i]))
			sorted[spread.count++] = values[i];
	}
	if (spread.count > 0) {
		qsort(sorted, spread.count, sizeof *sorted, compare_values);

		int64_t below = sorted[(spread.count - 1) / 2];

		spread.min = sorted[0];
		spread.max = sorted[spread.count - 1];
		spread.median =
			below + half_distance(below, sorted[spread.count / 2]);
		spread.half_range = half_distance(spread.min, spread.max);
	}
	free(sorted);
	return spread;
}
