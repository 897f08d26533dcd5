#include "output/compare/diff_content.h"
#include "output/text/table.h"

static void print_table(const struct screen *screen,
                        const struct diff_table *content)
{
	struct column columns[DIFF_COLUMNS];

	for (size_t i = 0; i < DIFF_COLUMNS; i++)
		columns[i] = (struct column){ content->titles[i] ?: "",
			                      i ? COLUMN_NUMBER : COLUMN_NAME };

	struct table *table = table_new(columns, DIFF_COLUMNS);
	FOR_EACH (line, &content->lines) {
		for (size_t i = 0; i < DIFF_COLUMNS; i++)
			table_styled_cell(table, line->cells[i].style,
			                  line->cells[i].text);
	}
	screen_newline(screen);
	table_finish(table, screen);
	print_left_out(screen, content->rows, content->lines.count);
}

static void print_section(const struct screen *screen,
                          const struct diff_section *section)
{
	screen_paragraph(screen, section->verdict.style, "%s",
	                 section->verdict.text);
	FOR_EACH (remark, &section->remarks)
		screen_paragraph(screen, STYLE_PLAIN, "%s", *remark);
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
		if (section->tables[kind].lines.count > 0)
			print_table(screen, &section->tables[kind]);
	}
	if (section->legend) {
		screen_newline(screen);
		screen_paragraph(screen, STYLE_FAINT, "%s", section->legend);
	}
}

void print_diff(const struct screen *screen, const struct diff_view *view)
{
	struct diff_content content = diff_content_of(view);

	print_section(screen, &content.sections[0]);
	if (content.sections[1].verdict.text) {
		screen_newline(screen);
		print_section(screen, &content.sections[1]);
	}
	diff_content_release(&content);
}
