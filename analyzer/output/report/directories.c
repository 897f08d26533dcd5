/* The table of `report --by dir`. */

#include "base/numbers.h"
#include "output/report/report.h"
#include "output/report/sections.h"
#include "output/text/table.h"

void report_directories(const struct screen *screen,
                        const struct analysis *analysis, size_t top)
{
	static const struct column columns[] = {
		{ "directory", COLUMN_NAME },  { "steps", COLUMN_NUMBER },
		{ "time", COLUMN_NUMBER },     { "CPU", COLUMN_NUMBER },
		{ "critical", COLUMN_NUMBER }, { "", COLUMN_BAR },
	};
	const struct directory *rows = analysis->directories.list.items;
	size_t count = analysis->directories.list.count;

	if (count == 0) {
		screen_line(screen, STYLE_PLAIN,
		            "This run has no processes; try --by phase.");
		return;
	}

	struct table *table = table_new(columns, COUNT_OF(columns));
	for (const struct directory *row = rows; row < rows + MIN(count, top);
	     row++) {
		table_cell(table, row->path);
		table_cell(table, human_count(row->steps).text);
		table_cell(table, human_time(row->wall_ns).text);
		table_cell(table, human_time(row->cpu_ns).text);
		table_cell(table, row->critical_ns > 0
		                          ? human_time(row->critical_ns).text
		                          : NULL);
		table_bar(table, row->wall_ns, rows->wall_ns);
	}
	table_finish(table, screen);
	print_left_out(screen, count, top);
}
