/* The table of the slowest compiles, links and other work. */

#include "base/buffer.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "model/classify/process_name.h"
#include "output/report/sections.h"
#include "output/text/table.h"

enum {
	WAITER_COLUMNS = 10
};

static void add_piece(struct table *table, const struct run *run,
                      const struct piece_of_work *piece)
{
	const struct process *process = run_process(run, piece->process);
	bool by_unit = is_named_by_unit(run, process);
	struct buffer text = { 0 };

	if (!by_unit)
		add_process_command(&text, process);
	table_cell(table, piece->job ?: by_unit ? process->unit : text.data);
	table_cell(table, process->tool);
	table_cell(table, piece->job ? "job" : role_name(process->role));
	table_cell(table,
	           human_estimate(piece->wall_ns, process->approximate).text);
	table_cell(table, human_time(piece->cpu_ns).text);
	table_cell(table,
	           human_rss(piece->max_rss_bytes, piece->rss_is_bound).text);

	buffer_truncate(&text, 0);
	if (known(piece->waiter_rss_bytes)) {
		add_fitted(&text, run_process(run, piece->waiter)->tool,
		           WAITER_COLUMNS);
		buffer_format(&text, " %6s",
		              human_size(piece->waiter_rss_bytes).text);
	}
	table_cell(table, buffer_text(&text));
	buffer_release(&text);
}

/* `link_due` reserves the last row for a link, if no other row shows one. */
static void print_pieces(const struct screen *screen, const struct run *run,
                         const struct slowest *slowest, int lines,
                         bool link_due)
{
	static const struct column columns[] = {
		{ "slowest", COLUMN_NAME },       { "tool", COLUMN_NAME },
		{ "role", COLUMN_TEXT },          { "wall", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },         { "RSS", COLUMN_NUMBER },
		{ "parent held", COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t rows = MIN(slowest->list.count, (size_t)lines - 1);

	for (size_t i = 0; i < rows; i++) {
		const struct piece_of_work *piece = &slowest->list.items[i];

		link_due &= run_process(run, piece->process)->role != ROLE_LINK;
		if (link_due && i > 0 && i + 2 == (size_t)lines)
			break;
		add_piece(table, run, piece);
	}
	if (link_due && lines > 2)
		add_piece(table, run, &slowest->link);
	table_finish(table, screen);
}

/* Nothing else shows the memory held during a link, so a link gets a row. */
void print_slowest(const struct screen *screen, const struct analysis *analysis,
                   int lines)
{
	print_pieces(screen, analysis->run, &analysis->slowest, lines,
	             analysis->slowest.link.process != NONE);
}

void print_all_slowest(const struct screen *screen,
                       const struct analysis *analysis, int lines)
{
	struct slowest slowest =
		slowest_of(analysis->run, &analysis->times, &analysis->links,
	                   (size_t)lines - 1);

	print_pieces(screen, analysis->run, &slowest, lines, false);
	VECTOR_RELEASE(&slowest.list);
}
