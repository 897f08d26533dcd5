#include "output/text/table.h"

#include "base/memory.h"
#include "base/vector.h"
#include "output/text/escape.h"

#include <ctype.h>
#include <limits.h>

enum {
	GAP = 2,
	WIDEST_BAR = 20,
	NARROWEST_BAR = 8,
	/* A bar gives way before names get shorter than this. */
	COMFORTABLE_NAME = 28,
	/* And the last columns do before they get shorter than this. */
	NARROWEST_NAME = 12,
	/* Where nothing is shortened, longer text pushes only its own row. */
	WIDEST_PADDED = 64,
};

struct cell {
	size_t offset; /* of its escaped text */
	float share;
	enum style style;
};

struct table {
	const struct column *columns;
	size_t column_count;
	int *widths; /* 0 for a column that is not printed */
	VECTOR(struct cell) cells;
	struct buffer texts; /* each ends with a NUL */
};

struct table *table_new(const struct column *columns, size_t count)
{
	struct table *table = ALLOCATE(struct table, 1);

	table->columns = columns;
	table->column_count = count;
	table->widths = ALLOCATE(int, count);
	return table;
}

static int *next_width(const struct table *table)
{
	return &table->widths[table->cells.count % table->column_count];
}

void table_styled_cell(struct table *table, enum style style, const char *text)
{
	size_t offset = table->texts.size;
	int *widest = next_width(table);

	add_escaped(&table->texts, text ?: "");
	buffer_add_char(&table->texts, '\0');
	VECTOR_PUSH(&table->cells, (struct cell){ offset, 0, style });

	int width = escaped_width(table->texts.data + offset);
	*widest = MAX(*widest, width);
}

void table_cell(struct table *table, const char *text)
{
	table_styled_cell(table, STYLE_PLAIN, text);
}

void table_bar(struct table *table, double share)
{
	*next_width(table) = WIDEST_BAR;
	table_styled_cell(table, STYLE_ACCENT, NULL);
	VECTOR_LAST(&table->cells)->share =
		share > 0 ? (float)MIN(share, 1) : 0;
}

static int table_width(const struct table *table)
{
	int width = -GAP;

	for (size_t i = 0; i < table->column_count; i++)
		width += table->widths[i] ? table->widths[i] + GAP : 0;
	return width;
}

/* Narrows the widest columns of a kind, to no less than `least`, to fit. */
static void narrow(struct table *table, enum column_kind kind, int least,
                   int columns)
{
	for (int excess = table_width(table) - columns; excess > 0; excess--) {
		int *widest = &least;

		for (size_t i = 0; i < table->column_count; i++) {
			if (table->columns[i].kind == kind &&
			    table->widths[i] > *widest)
				widest = &table->widths[i];
		}
		if (widest == &least)
			return;
		--*widest;
	}
}

static void hide_bars(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns[i].kind == COLUMN_BAR)
			table->widths[i] = 0;
	}
}

/* Hides the columns that no narrowing could bring onto the screen. */
static void hide_overflow(struct table *table, int columns)
{
	int width = -GAP;

	for (size_t i = 0; i < table->column_count; i++) {
		enum column_kind kind = table->columns[i].kind;
		int *own = &table->widths[i];

		if (*own == 0 || kind == COLUMN_BAR)
			continue;
		width += GAP + (kind == COLUMN_NUMBER
		                        ? *own
		                        : MIN(*own, NARROWEST_NAME));
		if (width > columns && i > 0)
			*own = 0;
	}
}

static void fit(struct table *table, const struct screen *screen)
{
	for (size_t i = 0; i < table->column_count; i++) {
		int title = escaped_width(table->columns[i].title ?: "");

		if (table->widths[i] > 0)
			table->widths[i] = MAX(table->widths[i], title);
		if (screen->unbounded)
			table->widths[i] = MIN(table->widths[i], WIDEST_PADDED);
	}
	if (!screen->terminal)
		hide_bars(table);
	hide_overflow(table, screen->columns);
	narrow(table, COLUMN_BAR, NARROWEST_BAR, screen->columns);
	narrow(table, COLUMN_NAME, COMFORTABLE_NAME, screen->columns);
	if (table_width(table) > screen->columns)
		hide_bars(table);
	narrow(table, COLUMN_NAME, NARROWEST_NAME, screen->columns);
	narrow(table, COLUMN_TEXT, NARROWEST_NAME, screen->columns);
}

static void draw_bar(struct buffer *into, double columns, bool unicode)
{
	static const char *const eighths[] = { "",  "▏", "▎", "▍",
		                               "▌", "▋", "▊", "▉" };
	int length = (int)(columns * 8 + (unicode ? 0.5 : 4));

	for (; length >= 8; length -= 8)
		buffer_add_text(into, unicode ? "█" : "#");
	if (unicode)
		buffer_add_text(into, eighths[length]);
}

/* Spaces are owed until text follows them, so that no line ends in one. */
struct cursor {
	const struct screen *screen;
	struct buffer text;
	int owed;
};

static void print_cell(struct cursor *cursor, const struct table *table,
                       size_t column, const char *text, struct cell cell)
{
	enum column_kind kind = table->columns[column].kind;
	int width = table->widths[column];

	if (width == 0)
		return;

	buffer_truncate(&cursor->text, 0);
	add_shortened(&cursor->text, text,
	              cursor->screen->unbounded ? INT_MAX : width);
	draw_bar(&cursor->text, (double)cell.share * width,
	         cursor->screen->unicode);

	int used = escaped_width(buffer_text(&cursor->text));
	int slack = MAX(width - used, 0);
	if (kind == COLUMN_NUMBER)
		cursor->owed += slack;
	if (cursor->text.size > 0) {
		for (; cursor->owed > 0; cursor->owed--)
			putc_unlocked(' ', cursor->screen->out);
		screen_put(cursor->screen, cell.style, cursor->text.data);
	}
	cursor->owed += GAP + (kind == COLUMN_NUMBER ? 0 : slack);
}

static void end_row(struct cursor *cursor)
{
	screen_newline(cursor->screen);
	cursor->owed = 0;
}

static void print_titles(struct cursor *cursor, const struct table *table)
{
	bool titled = false;

	for (size_t i = 0; i < table->column_count; i++) {
		char *title = duplicate(table->columns[i].title ?: "");

		for (char *at = title; *at; at++)
			*at = (char)toupper((unsigned char)*at);
		print_cell(cursor, table, i, title,
		           (struct cell){ .style = STYLE_FAINT });
		titled |= *title != '\0';
		free(title);
	}
	if (titled)
		screen_newline(cursor->screen);
	cursor->owed = 0;
}

static void print_rows(struct cursor *cursor, const struct table *table)
{
	size_t column = 0;

	FOR_EACH (cell, &table->cells) {
		print_cell(cursor, table, column,
		           table->texts.data + cell->offset, *cell);
		column = (column + 1) % table->column_count;
		if (column == 0)
			end_row(cursor);
	}
	if (column > 0)
		end_row(cursor);
}

void table_finish(struct table *table, const struct screen *screen)
{
	struct cursor cursor = { .screen = screen };

	if (table->cells.count > 0) {
		fit(table, screen);
		print_titles(&cursor, table);
		print_rows(&cursor, table);
	}
	buffer_release(&cursor.text);
	buffer_release(&table->texts);
	VECTOR_RELEASE(&table->cells);
	free(table->widths);
	free(table);
}
