#ifndef PT_OUTPUT_DIFF_H
#define PT_OUTPUT_DIFF_H

/* A comparison, for people, for a CI summary and as JSON. */

#include "analysis/comparison.h"
#include "output/screen.h"

struct diff_view {
	const struct comparison *comparison;
	size_t top;   /* rows of each kind */
	double limit; /* the gate's, in percent; negative without one */
};

void print_diff(const struct screen *screen, const struct diff_view *view);
void write_diff_markdown(FILE *out, const struct diff_view *view);
void write_diff_json(FILE *out, const struct comparison *comparison);

#endif
