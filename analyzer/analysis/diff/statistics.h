#ifndef PT_ANALYSIS_DIFF_STATISTICS_H
#define PT_ANALYSIS_DIFF_STATISTICS_H

/* The median and range of repeated measurements. */

#include "base/measure.h"

#include <stddef.h>

/* With no known value, every value but the count is UNKNOWN. */
struct spread {
	size_t count; /* of the known values */
	int64_t min;
	int64_t median; /* of an even count: the mean of the middle two */
	int64_t max;
	int64_t half_range; /* (max - min) / 2, the "±" of our reports */
};

/* Leaves out the values that are UNKNOWN. */
struct spread spread_of(const int64_t *values, size_t count);

#endif
