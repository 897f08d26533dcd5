#ifndef PT_ANALYSIS_AGGREGATE_EXTREMES_H
#define PT_ANALYSIS_AGGREGATE_EXTREMES_H

/* The smallest or largest few of a stream of values, in amortised O(log n). */

#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct extreme {
	int64_t value;
	int64_t occurrences;
	uint64_t source; /* the caller's, of the occurrence with the lowest */
};

/* Start one with its first three members. */
struct extremes {
	size_t limit;
	bool largest;
	bool distinct; /* equal values share one entry */

	bool full; /* the entry at `limit - 1` is the one to beat */
	VECTOR(struct extreme) list;
};

/* False for a value that extremes_add() would drop. */
bool extremes_admit(const struct extremes *extremes, int64_t value);

void extremes_add(struct extremes *extremes, int64_t value, uint64_t source);

/* Leaves at most `limit` entries, the most extreme first. */
void extremes_settle(struct extremes *extremes);

#endif
