#ifndef PT_ANALYSIS_AGGREGATE_AGGREGATE_H
#define PT_ANALYSIS_AGGREGATE_AGGREGATE_H

/* Where repeated runs of one build agree, and where they vary. */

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
	/* Of two runs, neither is the odd one. */
	FEWEST_RUNS_FOR_OUTLIERS = 3
};

/* One run's length of an interval, far from the other runs'. */
struct outlier {
	uint32_t interval;
	size_t run;
	int64_t length;
	struct spread others;
};

/* Start one with its first two members. */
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

/* What the spreads are in: the counter, or the time that the runs have. */
enum metric aggregate_metric(const struct aggregate *aggregate);

/* Each run's. Release the result with free(). */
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
