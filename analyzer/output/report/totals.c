/* Tables of totals by role, tool or unit. */

#include "base/numbers.h"
#include "output/report/phase_views.h"
#include "output/report/sections.h"
#include "output/text/table.h"

static void add_total(struct table *table, const struct total *total)
{
	table_cell(table, human_time(total->self_ns).text);
	table_cell(table, human_time(total->weighted_ns).text);
	table_cell(table, human_time(total->cpu_ns).text);
	table_cell(table,
	           human_rss(total->max_rss_bytes, total->rss_is_bound).text);
}

static struct total sum_of_rest(const struct total *totals, size_t count)
{
	struct total sum = { .name = "the rest",
		             .cpu_ns = UNKNOWN,
		             .max_rss_bytes = UNKNOWN };

	for (const struct total *total = totals; total < totals + count;
	     total++) {
		sum.count += total->count;
		sum.self_ns = measure_add(sum.self_ns, total->self_ns);
		sum.weighted_ns += total->weighted_ns;
		sum.cpu_ns = measure_add(sum.cpu_ns, total->cpu_ns);
		if (total->max_rss_bytes > sum.max_rss_bytes) {
			sum.max_rss_bytes = total->max_rss_bytes;
			sum.rss_is_bound = total->rss_is_bound;
		}
	}
	return sum;
}

void print_roles(const struct screen *screen, const struct analysis *analysis,
                 int lines)
{
	static const struct column columns[] = {
		{ "role", COLUMN_TEXT },   { "runs", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER }, { "weighted", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },  { "max RSS", COLUMN_NUMBER },
		{ "", COLUMN_BAR },
	};
	const struct total *roles = analysis->roles.list.items;
	size_t count = analysis->roles.list.count;

	if (lines < 3 && count >= (size_t)lines)
		return;

	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t shown = count < (size_t)lines ? count : (size_t)lines - 2;
	for (size_t i = 0; i < MIN(shown + 1, count); i++) {
		struct total row = i < shown
		                           ? roles[i]
		                           : sum_of_rest(roles + i, count - i);

		table_styled_cell(table, i < shown ? STYLE_PLAIN : STYLE_FAINT,
		                  row.name);
		table_cell(table, human_count(row.count).text);
		add_total(table, &row);
		table_bar(table, row.self_ns, roles[0].self_ns);
	}
	table_finish(table, screen);
}

static void print_totals(const struct screen *screen, const struct run *run,
                         const struct totals *totals, enum grouping grouping,
                         size_t top)
{
	static const char *const titles[] = {
		[BY_ROLE] = "role", [BY_TOOL] = "tool", [BY_UNIT] = "unit"
	};
	/* A narrow screen drops the last columns, so the role is last. */
	const struct column columns[] = {
		{ titles[grouping], COLUMN_NAME },
		{ "runs", COLUMN_NUMBER },
		{ "wall", COLUMN_NUMBER },
		{ "alone", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER },
		{ "weighted", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },
		{ "max RSS", COLUMN_NUMBER },
		{ "role", COLUMN_TEXT },
		{ "", COLUMN_BAR },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t shown = MIN(totals->list.count, top);
	int64_t longest_ns = 0;

	for (size_t i = 0; i < shown; i++)
		longest_ns = MAX(longest_ns, totals->list.items[i].self_ns);
	for (size_t i = 0; i < shown; i++) {
		const struct total *total = &totals->list.items[i];
		enum role role = run_process(run, total->busiest)->role;

		table_cell(table, total->name);
		table_cell(table, grouping == BY_UNIT
		                          ? NULL
		                          : human_count(total->count).text);
		table_cell(table, human_time(total->wall_ns).text);
		table_cell(table, human_time(total->alone_ns).text);
		add_total(table, total);
		table_cell(table, grouping == BY_TOOL ? role_name(role) : NULL);
		table_bar(table, total->self_ns, longest_ns);
	}
	table_finish(table, screen);
	print_left_out(screen, totals->list.count, top);
}

void report_totals(const struct screen *screen, const struct analysis *analysis,
                   enum grouping grouping, size_t top)
{
	const struct run *run = analysis->run;
	struct totals totals = totals_by(run, &analysis->times, grouping);
	bool phase_units = grouping == BY_UNIT && has_phase_units(analysis);

	print_totals(screen, run, &totals, grouping, top);
	if (phase_units && totals.list.count > 0)
		screen_newline(screen);
	if (phase_units)
		print_phase_units(screen, analysis, top);
	else if (totals.list.count == 0)
		screen_line(
			screen, STYLE_PLAIN, "%s",
			run->processes.count
				? "No process of this run names a unit."
				: "This run has no processes; try --by phase.");
	VECTOR_RELEASE(&totals.list);
}
