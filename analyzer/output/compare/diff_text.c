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

void print_diff(const struct screen *screen, const struct diff_view *view)
{
	struct diff_content content = diff_content_of(view);

	screen_paragraph(screen, content.verdict.style, "%s",
	                 content.verdict.text);
	FOR_EACH (remark, &content.remarks)
		screen_paragraph(screen, STYLE_PLAIN, "%s", *remark);
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
		if (content.tables[kind].lines.count > 0)
			print_table(screen, &content.tables[kind]);
	}
	if (content.legend) {
		screen_newline(screen);
		screen_paragraph(screen, STYLE_FAINT, "%s", content.legend);
	}
	diff_content_release(&content);
}
