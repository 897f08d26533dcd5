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
	bool judged;          /* both sides have enough runs for a test */
	bool interleaved;     /* the runs were made in before/after pairs */
	enum diff_verdict verdict;
	/* By kind, with the total first; then largest headline change first. */
	VECTOR(struct compared_row) rows;
};

/*
 * Borrows both tables, which must each have a run. Unless `by_clock`, judges by
 * a counter if both recorded it. Release with VECTOR_RELEASE(rows).
 */
struct comparison compare_metrics(const struct metrics_table *before,
                                  const struct metrics_table *after,
                                  bool by_clock);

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

/* Whether the machine delayed a side so much that its wall times mislead. */
bool is_delayed(const struct compared_side *side);

enum gate {
	GATE_NOT_SLOWER,
	GATE_WITHIN_LIMIT,
	GATE_WITHIN_DRIFT, /* over the limit, but drift could explain it */
	GATE_DELAYED,      /* over the limit only through `delay_ns` */
	GATE_REGRESSION,
};

/* Whether the total is slower beyond noise, and by more than `percent`. */
enum gate judge_gate(const struct comparison *comparison, double percent);

#endif
