#ifndef PT_OUTPUT_COMPARE_DIFF_CONTENT_H
#define PT_OUTPUT_COMPARE_DIFF_CONTENT_H

/* What the text and the Markdown of a comparison both say. */

#include "base/pool.h"
#include "base/vector.h"
#include "output/compare/diff.h"

enum {
	DIFF_COLUMNS = 10
};

/* NULL text is an empty cell. */
struct diff_cell {
	const char *text;
	enum style style;
};

struct diff_line {
	struct diff_cell cells[DIFF_COLUMNS];
};

struct diff_table {
	const char *titles[DIFF_COLUMNS]; /* NULL over an empty column */
	VECTOR(struct diff_line) lines;
	size_t rows; /* including those that --top leaves out */
};

struct diff_section {
	struct diff_cell verdict;     /* NULL text leaves the section out */
	VECTOR(const char *) remarks; /* sentences for below the verdict */
	struct diff_table tables[ROW_KIND_COUNT];
	const char *legend; /* or NULL */
};

struct diff_content {
	struct pool strings;
	struct diff_section sections[2];
};

struct diff_content diff_content_of(const struct diff_view *view);
void diff_content_release(struct diff_content *content);

#endif
