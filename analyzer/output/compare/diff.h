#ifndef PT_OUTPUT_COMPARE_DIFF_H
#define PT_OUTPUT_COMPARE_DIFF_H

/* A comparison, for people, for a CI summary and as JSON. */

#include "analysis/diff/comparison.h"
#include "output/text/screen.h"

struct diff_view {
	const struct comparison *comparison;
	size_t top;   /* rows of each kind */
	double limit; /* the gate's, in percent; negative without one */
};

static inline bool is_regression(const struct diff_view *view)
{
	return view->limit >= 0 &&
	       judge_gate(view->comparison, view->limit) == GATE_REGRESSION;
}

void print_diff(const struct screen *screen, const struct diff_view *view);
void write_diff_markdown(FILE *out, const struct diff_view *view);
void write_diff_json(FILE *out, const struct diff_view *view);

#endif
