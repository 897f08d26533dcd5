#ifndef PT_OUTPUT_COMPARE_DIFF_H
#define PT_OUTPUT_COMPARE_DIFF_H

/* Compared sides, for people, for a CI summary and as JSON. */

#include "analysis/diff/sides.h"
#include "output/text/screen.h"

enum diff_layout {
	LAYOUT_PAIR,  /* two sides, before and after, in full */
	LAYOUT_TREND, /* a row for each side, with its date */
	LAYOUT_TURNS, /* a row for each side, all run just now */
	LAYOUT_LINKS, /* the same, for one link under several linkers */
};

struct diff_view {
	const struct sides *sides; /* compared, and at least one has runs */
	const struct gate *gate;
	enum diff_layout layout;
	size_t top;         /* rows of each kind */
	bool unsettled;     /* the runs ended with the result unclear */
	const char *remark; /* a sentence to add, or NULL */
	const char *flag;   /* that selects the best linker, or NULL */
};

void print_diff(const struct screen *screen, const struct diff_view *view);
void write_diff_markdown(FILE *out, const struct diff_view *view);
void write_diff_json(FILE *out, const struct diff_view *view);

#endif
