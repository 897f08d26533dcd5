#include "output/text/table.h"

#include "base/escape.h"
#include "base/memory.h"
#include "base/symbol.h"
#include "base/vector.h"
#include "output/text/distinct.h"

#include <ctype.h>

enum {
	GAP = 2,
	MAX_BAR_WIDTH = 20,
	MIN_BAR_WIDTH = 8,
	/* Bars are narrowed before names get shorter than this. */
	PREFERRED_NAME_WIDTH = 28,
	/* The last columns are hidden before names get shorter than this. */
	MIN_NAME_WIDTH = 12,
	/* The least for a later column, such as a tool or a role. */
	MIN_LABEL_WIDTH = 8,
	/* On an unbounded screen, a longer cell does not widen its column. */
	MAX_PADDED_WIDTH = 64,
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

void table_bar(struct table *table, int64_t part, int64_t whole)
{
	*next_width(table) = MAX_BAR_WIDTH;
	table_styled_cell(table, STYLE_ACCENT, NULL);
	VECTOR_LAST(&table->cells)->share =
		part > 0 ? (float)((double)part / (double)MAX(part, whole)) : 0;
}

static int table_width(const struct table *table)
{
	int width = -GAP;

	for (size_t i = 0; i < table->column_count; i++)
		width += table->widths[i] ? table->widths[i] + GAP : 0;
	return width;
}

/*
 * Narrows the widest columns of one kind until the table fits in `columns`, but
 * not below `least`.
 */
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

/* The last resort before a column is hidden. */
static void narrow_labels(struct table *table, int columns)
{
	for (size_t i = 1; i < table->column_count; i++) {
		int excess = table_width(table) - columns;
		int *own = &table->widths[i];

		if (excess > 0 && table->columns[i].kind != COLUMN_NUMBER &&
		    *own > MIN_LABEL_WIDTH)
			*own = MAX(*own - excess, MIN_LABEL_WIDTH);
	}
}

static void hide_bars(struct table *table)
{
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns[i].kind == COLUMN_BAR)
			table->widths[i] = 0;
	}
}

/* Hides the columns that would not fit even if all were narrowed. */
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
		                        : MIN(*own, i > 0 ? MIN_LABEL_WIDTH
		                                          : MIN_NAME_WIDTH));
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
			table->widths[i] =
				MIN(table->widths[i], MAX_PADDED_WIDTH);
	}
	if (!screen->terminal)
		hide_bars(table);
	hide_overflow(table, screen->columns);
	narrow(table, COLUMN_BAR, MIN_BAR_WIDTH, screen->columns);
	narrow(table, COLUMN_NAME, PREFERRED_NAME_WIDTH, screen->columns);
	if (table_width(table) > screen->columns)
		hide_bars(table);
	narrow(table, COLUMN_NAME, MIN_NAME_WIDTH, screen->columns);
	narrow(table, COLUMN_TEXT, MIN_NAME_WIDTH, screen->columns);
	narrow_labels(table, screen->columns);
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

/* Spaces are printed only when text follows, so no line ends in a space. */
struct table_printer {
	const struct screen *screen;
	struct buffer text;
	int pending_spaces;
};

static void add_cell_text(struct buffer *into, const struct table *table,
                          size_t column, const char *text)
{
	const char *names[MAX_DISTINCT_NAMES];
	size_t count = 0;

	if (escaped_width(text) <= table->widths[column]) {
		buffer_add_text(into, text);
		return;
	}
	for (size_t i = column;
	     i < table->cells.count && count < COUNT_OF(names);
	     i += table->column_count)
		names[count++] =
			table->texts.data + table->cells.items[i].offset;
	add_distinct(into, text, table->widths[column], names, count);
}

static void print_cell(struct table_printer *printer, const struct table *table,
                       size_t column, const char *text, struct cell cell)
{
	enum column_kind kind = table->columns[column].kind;
	int width = table->widths[column];

	if (column == 0)
		printer->pending_spaces = 0;
	if (width == 0)
		return;

	buffer_truncate(&printer->text, 0);
	/* A pipe gets whole paths, but a template's name can fill a page. */
	if (printer->screen->unbounded && !is_symbol(text))
		buffer_add_text(&printer->text, text);
	else
		add_cell_text(&printer->text, table, column, text);
	draw_bar(&printer->text, (double)cell.share * width,
	         printer->screen->unicode);

	int used = escaped_width(buffer_text(&printer->text));
	int slack = MAX(width - used, 0);
	if (kind == COLUMN_NUMBER)
		printer->pending_spaces += slack;
	if (printer->text.size > 0) {
		for (; printer->pending_spaces > 0; printer->pending_spaces--)
			putc_unlocked(' ', printer->screen->out);
		screen_put(printer->screen, cell.style, printer->text.data);
	}
	printer->pending_spaces += GAP + (kind == COLUMN_NUMBER ? 0 : slack);
}

static void print_titles(struct table_printer *printer,
                         const struct table *table)
{
	bool titled = false;

	for (size_t i = 0; i < table->column_count; i++) {
		char *title = duplicate(table->columns[i].title ?: "");

		for (char *at = title; *at; at++)
			*at = (char)toupper((unsigned char)*at);
		print_cell(printer, table, i, title,
		           (struct cell){ .style = STYLE_FAINT });
		titled |= *title != '\0';
		free(title);
	}
	if (titled)
		screen_newline(printer->screen);
}

static void print_rows(struct table_printer *printer, const struct table *table)
{
	size_t column = 0;

	FOR_EACH (cell, &table->cells) {
		print_cell(printer, table, column,
		           table->texts.data + cell->offset, *cell);
		column = (column + 1) % table->column_count;
		if (column == 0 || cell == VECTOR_LAST(&table->cells))
			screen_newline(printer->screen);
	}
}

static void print_markdown_titles(const struct table *table, FILE *out)
{
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->widths[i] > 0)
			fprintf(out, "| %s ", table->columns[i].title ?: "");
	}
	fputs("|\n", out);
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->widths[i] > 0)
			fputs(table->columns[i].kind == COLUMN_NUMBER
			              ? "| ---: "
			              : "| --- ",
			      out);
	}
	fputs("|\n", out);
}

static void print_markdown(struct table *table, const struct screen *screen)
{
	size_t column = 0;

	hide_bars(table);
	print_markdown_titles(table, screen->out);
	FOR_EACH (cell, &table->cells) {
		if (table->widths[column] > 0) {
			fputs("| ", screen->out);
			screen_put(screen, cell->style,
			           table->texts.data + cell->offset);
			fputc(' ', screen->out);
		}
		column = (column + 1) % table->column_count;
		if (column == 0 || cell == VECTOR_LAST(&table->cells))
			fputs("|\n", screen->out);
	}
	fputc('\n', screen->out);
}

void table_finish(struct table *table, const struct screen *screen)
{
	struct table_printer printer = { .screen = screen };

	if (table->cells.count > 0 && screen->markdown) {
		print_markdown(table, screen);
	} else if (table->cells.count > 0) {
		fit(table, screen);
		print_titles(&printer, table);
		print_rows(&printer, table);
	}
	buffer_release(&printer.text);
	buffer_release(&table->texts);
	VECTOR_RELEASE(&table->cells);
	free(table->widths);
	free(table);
}
