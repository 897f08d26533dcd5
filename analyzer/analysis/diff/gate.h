#ifndef PT_ANALYSIS_DIFF_GATE_H
#define PT_ANALYSIS_DIFF_GATE_H

/* --fail-above: whether a comparison shows a regression. */

#include "analysis/diff/comparison.h"

enum gate_scope {
	JUDGE_TOTAL,
	JUDGE_PEAK_MEMORY,
	JUDGE_LINKER_WAIT,
	JUDGE_ANY_UNIT,
	JUDGE_UNIT,
};

struct gate_subject {
	enum gate_scope scope;
	const char *unit; /* for JUDGE_UNIT: its name, or the end of its path */
};

struct gate {
	double limit; /* in percent; negative for no gate */
	VECTOR(struct gate_subject) subjects; /* none stands for the total */
};

/* From best to worst. */
enum gate_outcome {
	GATE_UNMEASURED, /* the runs lack the subject */
	GATE_NOT_SLOWER,
	GATE_WITHIN_LIMIT,
	GATE_WITHIN_DRIFT, /* over the limit, but drift could explain it */
	GATE_DELAYED,      /* over the limit only through `delay_ns` */
	GATE_REGRESSION,
};

/* The worst outcome among the rows that a gate judges. */
struct gate_result {
	enum gate_outcome outcome;
	const struct compared_row *row; /* NULL if unmeasured */
	enum metric metric;
	double p;
};

/* Whether any subject is worse beyond noise, and by more than the limit. */
struct gate_result judge_gate(const struct comparison *comparison,
                              const struct gate *gate);

static inline bool is_regression(const struct comparison *comparison,
                                 const struct gate *gate)
{
	return gate->limit >= 0 &&
	       judge_gate(comparison, gate).outcome == GATE_REGRESSION;
}

/* Returns 0, or -1 with `err` saying why the gate cannot judge these runs. */
int check_gate(const struct comparison *comparison, const struct gate *gate,
               struct error *err);

/*
 * A group-sequential test looks at the runs after every ROUNDS_PER_LOOK rounds,
 * and stops when is_settled(). Each look has a stricter level, Pocock's for
 * five looks, so that together they keep to SIGNIFICANCE_LEVEL.
 */
enum {
	ROUNDS_PER_LOOK = 10,
	MOST_ROUNDS = 5 * ROUNDS_PER_LOOK,
};

#define LEVEL_PER_LOOK 0.0158

/* Whether more runs are unlikely to change the verdict, or the gate's. */
bool is_settled(const struct comparison *comparison, const struct gate *gate);

#endif
