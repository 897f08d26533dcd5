#include "analysis/aggregate/aggregate.h"

#include "base/memory.h"

#include <string.h>

enum {
	/* In median absolute deviations: about 3.4 sigma of a normal spread. */
	OUTLIER_DISTANCE = 5
};

void aggregate_add(struct aggregate *aggregate, const struct run *run)
{
	intervals_add(&aggregate->intervals, run, aggregate->counter);
	metrics_add(&aggregate->metrics, run);
}

static void gather_lengths(const struct intervals *intervals, uint32_t interval,
                           int64_t *lengths)
{
	for (size_t run = 0; run < intervals->lengths.count; run++)
		lengths[run] = intervals->lengths.items[run][interval];
}

/* Overwrites `lengths`. */
static void find_outliers(struct extremes *farthest, uint32_t interval,
                          int64_t *lengths, size_t runs)
{
	int64_t median = spread_of(lengths, runs).median;

	for (size_t run = 0; run < runs; run++)
		lengths[run] = llabs(lengths[run] - median);

	int64_t usual = spread_of(lengths, runs).median;
	for (size_t run = 0; run < runs; run++) {
		if (lengths[run] > OUTLIER_DISTANCE * usual)
			extremes_add(farthest, lengths[run],
			             (uint64_t)interval * runs + run);
	}
}

static void describe_outliers(struct aggregate *aggregate,
                              const struct extremes *farthest, int64_t *lengths)
{
	size_t runs = aggregate->intervals.lengths.count;

	FOR_EACH (entry, &farthest->list) {
		struct outlier outlier = {
			.interval = (uint32_t)(entry->source / runs),
			.run = entry->source % runs,
		};

		gather_lengths(&aggregate->intervals, outlier.interval,
		               lengths);
		outlier.length = lengths[outlier.run];
		lengths[outlier.run] = UNKNOWN;
		outlier.others = spread_of(lengths, runs);
		VECTOR_PUSH(&aggregate->outliers, outlier);
	}
}

/* Returns the interval's range. */
static int64_t rank_interval(struct extremes *rankings, uint32_t interval,
                             const int64_t *lengths, size_t runs)
{
	int64_t min = lengths[0], max = lengths[0];

	for (size_t run = 1; run < runs; run++) {
		min = MIN(min, lengths[run]);
		max = MAX(max, lengths[run]);
	}
	extremes_add(&rankings[SMALLEST_DURATIONS], min, interval);
	extremes_add(&rankings[LARGEST_DURATIONS], max, interval);
	extremes_add(&rankings[SMALLEST_RANGES], max - min, interval);
	extremes_add(&rankings[LARGEST_RANGES], max - min, interval);
	return max - min;
}

void aggregate_finish(struct aggregate *aggregate)
{
	size_t runs = aggregate->intervals.lengths.count;
	int64_t *lengths = ALLOCATE(int64_t, runs);
	struct extremes farthest = { .limit = aggregate->top, .largest = true };

	for (enum ranking ranking = 0; ranking < RANKING_COUNT; ranking++)
		aggregate->rankings[ranking] = (struct extremes){
			.limit = aggregate->top,
			.largest = ranking == LARGEST_DURATIONS ||
			           ranking == LARGEST_RANGES,
			.distinct = true,
		};
	aggregate->matching = intervals_match(&aggregate->intervals);
	FOR_EACH (interval, &aggregate->matching.matched) {
		gather_lengths(&aggregate->intervals, *interval, lengths);

		int64_t range = rank_interval(aggregate->rankings, *interval,
		                              lengths, runs);
		if (runs >= FEWEST_RUNS_FOR_OUTLIERS && range > 0 &&
		    extremes_admit(&farthest, range))
			find_outliers(&farthest, *interval, lengths, runs);
	}
	for (enum ranking ranking = 0; ranking < RANKING_COUNT; ranking++)
		extremes_settle(&aggregate->rankings[ranking]);
	extremes_settle(&farthest);
	describe_outliers(aggregate, &farthest, lengths);
	VECTOR_RELEASE(&farthest.list);
	free(lengths);
}

enum metric aggregate_metric(const struct aggregate *aggregate)
{
	return metrics_choose(&aggregate->metrics, aggregate->counter);
}

int64_t *aggregate_totals(const struct aggregate *aggregate)
{
	const struct metrics_table *metrics = &aggregate->metrics;
	int64_t *totals = ALLOCATE(int64_t, metrics->runs.count);

	metrics_values(metrics, metrics->rows.items,
	               aggregate_metric(aggregate), totals);
	return totals;
}

static int compare_spreads(const void *left, const void *right)
{
	const struct row_spread *a = left, *b = right;

	return a->spread.median != b->spread.median
	               ? COMPARE(b->spread.median, a->spread.median)
	               : strcmp(a->name, b->name);
}

struct row_spreads aggregate_spreads(const struct aggregate *aggregate,
                                     enum row_kind kind)
{
	const struct metrics_table *metrics = &aggregate->metrics;
	int64_t *values = ALLOCATE(int64_t, metrics->runs.count);
	enum metric metric = aggregate_metric(aggregate);
	struct row_spreads spreads = { 0 };

	FOR_EACH (row, &metrics->rows) {
		if (row->kind != kind)
			continue;
		metrics_values(metrics, row, metric, values);

		struct spread spread = spread_of(values, metrics->runs.count);
		if (spread.count > 0)
			VECTOR_PUSH(&spreads.rows,
			            (struct row_spread){ row->name, spread });
	}
	free(values);
	VECTOR_SORT(&spreads.rows, compare_spreads);
	return spreads;
}

void aggregate_release(struct aggregate *aggregate)
{
	for (enum ranking ranking = 0; ranking < RANKING_COUNT; ranking++)
		VECTOR_RELEASE(&aggregate->rankings[ranking].list);
	VECTOR_RELEASE(&aggregate->outliers);
	matching_release(&aggregate->matching);
	metrics_release(&aggregate->metrics);
	intervals_release(&aggregate->intervals);
}
