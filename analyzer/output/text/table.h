#ifndef PT_OUTPUT_TEXT_TABLE_H
#define PT_OUTPUT_TEXT_TABLE_H

/* Aligned columns that fit a screen. Cells are added row by row. */

#include "output/text/screen.h"

#include <stddef.h>
#include <stdint.h>

enum column_kind {
	COLUMN_TEXT,   /* aligned left */
	COLUMN_NAME,   /* the same, and shortened if the table is too wide */
	COLUMN_NUMBER, /* aligned right */
	COLUMN_BAR,    /* filled by table_bar(); only on a terminal */
};

struct column {
	const char *title; /* escaped; printed in capitals */
	enum column_kind kind;
};

struct table;

/*
 * Borrows `columns`. A column whose cells are all empty is not printed, nor is
 * a table without rows. If the screen is too narrow, the last columns are
 * hidden.
 */
struct table *table_new(const struct column *columns, size_t count);

/* Copies `text`. NULL is an empty cell. */
void table_cell(struct table *table, const char *text);
void table_styled_cell(struct table *table, enum style style, const char *text);

/* A bar for `part`, which fills its column at `whole`. */
void table_bar(struct table *table, int64_t part, int64_t whole);

/* Prints the table, and frees it. */
void table_finish(struct table *table, const struct screen *screen);

#endif
