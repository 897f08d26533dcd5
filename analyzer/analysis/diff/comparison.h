#ifndef PT_ANALYSIS_DIFF_COMPARISON_H
#define PT_ANALYSIS_DIFF_COMPARISON_H

/* How two sets of runs differ, and which differences are beyond noise. */

#include "analysis/diff/metrics_table.h"
#include "analysis/diff/rank_test.h"
#include "analysis/diff/statistics.h"

/* A side's values are UNKNOWN if the row is new or has vanished. */
struct change {
	struct spread before;
	struct spread after;
	double p;
	bool measured; /* if not, nothing else holds */
	bool significant;
};

enum presence {
	PRESENT_IN_BOTH,
	PRESENT_BEFORE,
	PRESENT_AFTER,
};

struct compared_row {
	enum row_kind kind;
	enum presence presence;
	const char *name;
	struct change changes[METRIC_COUNT];
};

struct compared_side {
	const struct metrics_table *metrics;
	size_t runs;     /* that count: those that failed only if all did */
	size_t failures; /* of all its runs */
};

enum verdict {
	VERDICT_SAME,
	VERDICT_SLOWER,
	VERDICT_FASTER,
};

struct comparison {
	struct compared_side before, after;
	const char *counter;  /* that both sides recorded, or NULL */
	enum metric headline; /* what the verdict is about */
	bool judged;          /* there are runs enough to tell */
	bool in_turns;        /* each run was next to its peer in time */
	enum verdict verdict;
	/* By kind, so the total is first, and then by the headline's change. */
	VECTOR(struct compared_row) rows;
};

/*
 * Borrows both, and each must have a run. The verdict is about a counter that
 * both recorded, unless `by_clock`. Release with VECTOR_RELEASE(rows).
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

/* Of the medians, where a missing side is 0. */
int64_t change_amount(const struct change *change);

static inline const struct change *
headline_change(const struct comparison *comparison)
{
	return &comparison->rows.items[0].changes[comparison->headline];
}

enum gate {
	GATE_NOT_SLOWER,
	GATE_WITHIN_LIMIT,
	GATE_WITHIN_DRIFT, /* over the limit, but by too little to be sure */
	GATE_REGRESSION,
};

/* Whether the total is slower beyond noise, and by more than `percent`. */
enum gate judge_gate(const struct comparison *comparison, double percent);

#endif
