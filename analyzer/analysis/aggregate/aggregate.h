#ifndef PT_ANALYSIS_AGGREGATE_AGGREGATE_H
#define PT_ANALYSIS_AGGREGATE_AGGREGATE_H

/*
 * Finds where repeated runs of one build vary. It matches their intervals,
 * ranks these by length and by range, and lists the outliers.
 */

#include "analysis/aggregate/extremes.h"
#include "analysis/aggregate/intervals.h"
#include "analysis/diff/metrics_table.h"
#include "analysis/diff/statistics.h"

enum ranking {
	SMALLEST_DURATIONS,
	LARGEST_DURATIONS,
	SMALLEST_RANGES, /* max - min: twice what we call a variance */
	LARGEST_RANGES,
	RANKING_COUNT,
};

enum {
	/* Of only two runs, neither is the outlier. */
	FEWEST_RUNS_FOR_OUTLIERS = 3
};

/* An interval whose length in one run is far from its length in the others. */
struct outlier {
	uint32_t interval;
	size_t run;
	int64_t length;
	struct spread others;
};

/* Initialize `top` and `counter`, and zero the rest. */
struct aggregate {
	size_t top;
	const char *counter; /* what intervals count; NULL for wall time */

	struct intervals intervals;
	struct metrics_table metrics;

	/* From aggregate_finish(). A ranking's sources are intervals. */
	struct matching matching;
	struct extremes rankings[RANKING_COUNT];
	VECTOR(struct outlier) outliers; /* the farthest first */
};

/* Borrows nothing from the run. */
void aggregate_add(struct aggregate *aggregate, const struct run *run);

void aggregate_finish(struct aggregate *aggregate);

/* The metric of the spreads: the counter, or else wall or CPU time. */
enum metric aggregate_metric(const struct aggregate *aggregate);

/* Returns each run's total. Release the result with free(). */
int64_t *aggregate_totals(const struct aggregate *aggregate);

/* The spread of a row of the metrics, in the aggregate's unit. */
struct row_spread {
	const char *name;
	struct spread spread;
};

/* Largest median first. Release with VECTOR_RELEASE(&spreads.rows). */
struct row_spreads {
	VECTOR(struct row_spread) rows;
};

struct row_spreads aggregate_spreads(const struct aggregate *aggregate,
                                     enum row_kind kind);

void aggregate_release(struct aggregate *aggregate);

#endif
