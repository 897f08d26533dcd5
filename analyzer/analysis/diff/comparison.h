#ifndef PT_ANALYSIS_DIFF_COMPARISON_H
#define PT_ANALYSIS_DIFF_COMPARISON_H

/*
 * Compares two sets of runs, called sides. Each metric of each row gets a rank
 * test, and the p-values of each kind of row are then corrected together.
 */

#include "analysis/diff/metrics_table.h"
#include "analysis/diff/rank_test.h"
#include "analysis/diff/statistics.h"

/* A side's values are UNKNOWN if the row is new or has vanished. */
struct change {
	struct spread before;
	struct spread after;
	double p;
	bool measured; /* if false, ignore the other members */
	bool significant;
};

enum row_presence {
	PRESENT_IN_BOTH,
	PRESENT_BEFORE,
	PRESENT_AFTER,
};

struct compared_row {
	enum row_kind kind;
	enum row_presence presence;
	const char *name;
	const struct metrics_row *before, *after; /* one may be NULL */
	struct change changes[METRIC_COUNT];
};

struct compared_side {
	const struct metrics_table *metrics;
	size_t runs;     /* compared: failed runs only if all failed */
	size_t failures; /* among all its runs */
	/* Medians: the time starved or stopped, and the wall time without it.
	 */
	int64_t delay_ns;
	int64_t undelayed_ns;
};

enum diff_verdict {
	VERDICT_SAME,
	VERDICT_SLOWER,
	VERDICT_FASTER,
};

struct comparison {
	struct compared_side before, after;
	const char *counter;  /* recorded by both sides, or NULL */
	enum metric headline; /* what the verdict is about */
	double level;         /* of significance */
	bool judged;          /* both sides have enough runs for a test */
	bool interleaved;     /* the runs were made in before/after pairs */
	enum diff_verdict verdict;
	/* By kind, with the total first; then by lead_metric(), largest change
	 * first. */
	VECTOR(struct compared_row) rows;
};

/*
 * Borrows both tables, which must each have a run. Unless `by_clock`, judges by
 * a counter if both recorded it. Release with VECTOR_RELEASE(rows).
 */
struct comparison compare_metrics(const struct metrics_table *before,
                                  const struct metrics_table *after,
                                  bool by_clock, double level);

static inline bool is_measured(const struct compared_row *row)
{
	bool measured = false;

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		measured |= row->changes[metric].measured;
	return measured;
}

/* The median after minus the median before. A missing side counts as 0. */
int64_t change_amount(const struct change *change);

static inline const struct change *
headline_change(const struct comparison *comparison)
{
	return &comparison->rows.items[0].changes[comparison->headline];
}

/*
 * The metric that ranks the rows of a kind. In place of wall time it is self
 * time, where there is one: make's wall time only repeats its children's.
 */
enum metric lead_metric(const struct comparison *comparison,
                        enum row_kind kind);

/* Returns NULL if there is no such row. */
const struct compared_row *find_row(const struct comparison *comparison,
                                    enum row_kind kind, const char *name);

/*
 * Returns the row of a kind that accounts for most of the change in the
 * total, or NULL.
 */
const struct compared_row *find_culprit(const struct comparison *comparison,
                                        enum row_kind kind);

/* Tests one row alone, with `percent` added to its values before. */
struct rank_result test_row(const struct comparison *comparison,
                            const struct compared_row *row, enum metric metric,
                            double percent);

/* Whether the machine delayed a side so much that its wall times mislead. */
bool is_delayed(const struct compared_side *side);

#endif
