/* A comparison in GitHub's Markdown. Names from the build are escaped. */

#include "output/compare/diff_content.h"
#include "output/text/markdown.h"

static void write_line(FILE *out, const struct diff_table *table,
                       const struct diff_line *line)
{
	for (size_t i = 0; i < DIFF_COLUMNS; i++) {
		const struct diff_cell *cell = &line->cells[i];
		const char *emphasis = cell->style == STYLE_PLAIN ? "" : "**";

		if (!table->titles[i])
			continue;
		fprintf(out, "| %s", emphasis);
		write_markdown_text(out, cell->text ?: "");
		fprintf(out, "%s ", emphasis);
	}
	fputs("|\n", out);
}

static void write_table(FILE *out, const struct diff_table *table)
{
	struct diff_line titles = { 0 }, rule = { 0 };

	for (size_t i = 0; i < DIFF_COLUMNS; i++) {
		titles.cells[i].text = table->titles[i];
		rule.cells[i].text = i ? "---:" : "---";
	}
	fputc('\n', out);
	write_line(out, table, &titles);
	write_line(out, table, &rule);
	FOR_EACH (line, &table->lines)
		write_line(out, table, line);
	if (table->rows > table->lines.count)
		fprintf(out, "\nand %zu more\n",
		        table->rows - table->lines.count);
}

static void write_block(FILE *out, const char *lead, const char *text)
{
	fputs(lead, out);
	write_markdown_text(out, text);
	fputc('\n', out);
}

static void write_section(FILE *out, const struct diff_section *section)
{
	write_block(out, "### ", section->verdict.text);
	fputc('\n', out);
	FOR_EACH (remark, &section->remarks)
		write_block(out, "- ", *remark);
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
		if (section->tables[kind].lines.count > 0)
			write_table(out, &section->tables[kind]);
	}
	if (section->legend)
		write_block(out, "\n", section->legend);
}

void write_diff_markdown(FILE *out, const struct diff_view *view)
{
	struct diff_content content = diff_content_of(view);

	write_section(out, &content.sections[0]);
	if (content.sections[1].verdict.text) {
		fputc('\n', out);
		write_section(out, &content.sections[1]);
	}
	diff_content_release(&content);
}
