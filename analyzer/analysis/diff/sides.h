#ifndef PT_ANALYSIS_DIFF_SIDES_H
#define PT_ANALYSIS_DIFF_SIDES_H

/* Any number of sets of runs, each compared with the first. */

#include "analysis/diff/gate.h"
#include "analysis/diff/run_work.h"

struct side {
	const char *name;     /* borrowed, as is `failure` */
	const char *failure;  /* why it has no runs, or NULL */
	int64_t output_bytes; /* of a link, or UNKNOWN */
	struct metrics_table metrics;
	struct run_work work;
	struct comparison comparison; /* from sides_compare(), if it has runs */
};

struct sides {
	VECTOR(struct side) list;
};

/* The result is valid until the next call. */
struct side *sides_add(struct sides *sides, const char *name);

/* Takes runs for a side, in place of those that it has. */
struct run_sink side_refill(struct side *side);

static inline bool has_runs(const struct side *side)
{
	return side->metrics.runs.count > 0;
}

/* The first side that has runs, or NULL. */
const struct side *sides_baseline(const struct sides *sides);

/*
 * Compares each side with the baseline. `level` is divided among them, so that
 * more sides bring no more false alarms. Add no side or run afterwards without
 * calling it again.
 */
void sides_compare(struct sides *sides, bool by_clock, double level);

/* The fastest of the sides that beat the baseline beyond noise, or NULL. */
const struct side *sides_fastest(const struct sides *sides);

/* These ask gate.h's question of every side but the baseline. */
bool sides_have_regression(const struct sides *sides, const struct gate *gate);
bool sides_are_settled(const struct sides *sides, const struct gate *gate);

/* Also checks that each side's runs did the same work. Accepts no gate. */
int sides_check_gate(const struct sides *sides, const struct gate *gate,
                     struct error *err);

/* The medians of a compared side, or UNKNOWN. */
struct side_medians {
	int64_t wall_ns;
	int64_t cpu_ns;
	int64_t linker_wait_ns;
	int64_t peak_bytes;
};

struct side_medians side_medians(const struct side *side);

void sides_release(struct sides *sides);

#endif
