#ifndef PT_BASE_MEASURE_H
#define PT_BASE_MEASURE_H

/* Times are nanoseconds and sizes are bytes, both as int64_t. */

#include <stdbool.h>
#include <stdint.h>

/* A value that was not measured. It sorts below all others. */
#define UNKNOWN INT64_MIN

/*
 * Readers keep every value within this magnitude (over two years, or 72 PB),
 * so that the difference of two cannot overflow.
 */
#define MEASURE_LIMIT (INT64_C(1) << 56)

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

static inline bool known(int64_t value)
{
	return value != UNKNOWN;
}

static inline int64_t known_or(int64_t value, int64_t fallback)
{
	return known(value) ? value : fallback;
}

/* Adds, ignoring an UNKNOWN operand. Saturates instead of overflowing. */
static inline int64_t measure_add(int64_t total, int64_t value)
{
	int64_t sum;

	if (!known(total) || !known(value))
		return known_or(total, value);
	if (__builtin_add_overflow(total, value, &sum) || !known(sum))
		return value > 0 ? INT64_MAX : -INT64_MAX;
	return sum;
}

/* UNKNOWN if either operand is. */
static inline int64_t measure_subtract(int64_t a, int64_t b)
{
	return known(a) && known(b) ? measure_add(a, -b) : UNKNOWN;
}

#endif
