#include "output/report/phase_views.h"

#include "analysis/totals/phase_totals.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "base/text.h"
#include "model/classify/process_name.h"
#include "output/report/sections.h"
#include "output/text/table.h"

#include <string.h>

enum {
	/* From this width on, there is room for user and idle time. */
	WIDE_SCREEN = 120
};

void print_no_phases(const struct screen *screen, const struct run *run)
{
	screen_paragraph(screen, STYLE_PLAIN,
	                 "This run has no phases. %s them only in the "
	                 "compilers and linkers that it knows, and `--marker "
	                 "PATTERN` in any program.",
	                 run->seeks_phases ? "It used --phases, which finds"
	                                   : "`run --phases` finds");
}

static void time_cell(struct table *table, int64_t ns)
{
	table_cell(table, human_time(ns).text);
}

/* Scala 3 names a fused phase by all its parts: MegaPhase{a  b  c}. */
static void name_cell(struct table *table, enum style style, const char *name)
{
	static const char prefix[] = "MegaPhase{";
	struct buffer label = { 0 };

	if (text_starts(name, prefix)) {
		const char *first = name + strlen(prefix), *last = first;
		size_t count = 1;

		for (const char *at = first; *at; at++) {
			if (text_starts(at, "  ") || text_starts(at, ", ")) {
				last = ++at + 1;
				count++;
			}
		}
		buffer_format(&label, "%.*s..%.*s (%zu fused)",
		              (int)strcspn(first, " ,}"), first,
		              (int)strcspn(last, "}"), last, count);
		name = count > 1 ? buffer_text(&label) : name;
	}
	table_styled_cell(table, style, name);
	buffer_release(&label);
}

static struct phase_total gc_row(const struct run *run)
{
	struct phase_total row = blank_phase_total;

	row.name = "GC";
	row.count = (int64_t)run->gc_pauses.count;
	row.total_ns = gc_total_ns(run);
	return row;
}

static void add_top_row(struct table *table, const struct phase_total *row,
                        int64_t longest_ns)
{
	name_cell(table, STYLE_PLAIN, row->name);
	table_cell(table, row->tool);
	table_cell(table, human_count(row->count).text);
	time_cell(table, row->total_ns);
	time_cell(table, row->self_ns);
	time_cell(table, measure_subtract(row->total_ns, row->gc_ns));
	time_cell(table, known(row->total_ns) ? UNKNOWN : row->cpu_ns);
	table_cell(table, known(row->total_ns)
	                          ? NULL
	                          : human_count(row->counted).text);
	table_bar(table, row->total_ns, longest_ns);
}

/* Where room is short, drops phases that are little but the next in rank. */
static void drop_wrappers(struct phase_totals *totals, size_t room)
{
	struct phase_total *rows = totals->rows.items;
	size_t count = totals->rows.count, kept = 0;

	for (size_t i = 0; i < count; i++) {
		int64_t tenth = rows[i].total_ns / 10;

		if (i + 1 == count || kept + count - i <= room ||
		    !known(rows[i].self_ns) || rows[i].self_ns >= tenth ||
		    rows[i + 1].total_ns < rows[i].total_ns - tenth)
			rows[kept++] = rows[i];
	}
	totals->rows.count = kept;
}

void print_top_phases(const struct screen *screen,
                      const struct analysis *analysis, int lines)
{
	const struct run *run = analysis->run;
	const struct column columns[] = {
		{ "phase", COLUMN_NAME },
		{ "tool", COLUMN_NAME },
		{ "count", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER },
		{ "GC-corrected", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },
		{ run->counter ?: "", COLUMN_NUMBER },
		{ "", COLUMN_BAR },
	};
	struct phase_total gc = gc_row(run);

	if (lines < 2 || (run->phases.count == 0 && gc.count == 0))
		return;

	struct phase_totals totals = phase_totals_by_tool(run);
	struct table *table = table_new(columns, COUNT_OF(columns));
	bool with_gc = gc.count > 0 && (lines > 2 || totals.rows.count == 0);
	size_t room = (size_t)(lines - 1 - with_gc);

	drop_wrappers(&totals, room);

	size_t shown = MIN(totals.rows.count, room);
	int64_t longest_ns = shown ? totals.rows.items[0].total_ns : UNKNOWN;

	longest_ns = MAX(longest_ns, gc.total_ns);
	for (size_t i = 0; i < shown; i++)
		add_top_row(table, &totals.rows.items[i], longest_ns);
	if (with_gc)
		add_top_row(table, &gc, longest_ns);
	table_finish(table, screen);
	VECTOR_RELEASE(&totals.rows);
}

struct phase_table {
	struct table *table;
	bool wide;
	bool counts_cpu; /* the counter has the CPU time of all calls */
	bool partial;    /* some value is marked as a lower bound */
};

static void bound_cell(struct phase_table *phases, int64_t ns, bool partial)
{
	char text[sizeof(struct formatted) + 1];

	partial &= known(ns);
	snprintf(text, sizeof text, "%s%s", partial ? ">" : "",
	         human_time(ns).text);
	table_cell(phases->table, text);
	phases->partial |= partial;
}

static void add_phase_row(struct phase_table *phases,
                          const struct phase_total *row, enum style style)
{
	struct table *table = phases->table;
	bool counted = phases->counts_cpu && known(row->counted);

	name_cell(table, style, row->name);
	table_cell(table, row->tool);
	table_cell(table, human_count(row->count).text);
	table_styled_cell(table, style, human_time(row->total_ns).text);
	time_cell(table, row->self_ns);
	time_cell(table, row->gc_ns);
	time_cell(table, measure_subtract(row->total_ns, row->gc_ns));
	bound_cell(phases, counted ? row->counted : row->cpu_ns,
	           row->has_sums && !counted);
	bound_cell(phases, phases->wide ? row->user_ns : UNKNOWN,
	           row->has_sums);
	bound_cell(phases, phases->wide ? row->idle_ns : UNKNOWN,
	           row->has_sums);
	table_cell(table, counted ? NULL : human_count(row->counted).text);
	table_cell(table, human_size(row->allocated_bytes).text);
	table_cell(table, human_size(row->max_heap_bytes).text);
	table_cell(table, human_growth(row->rss_growth_bytes).text);
}

void print_by_phase(const struct screen *screen, const struct run *run,
                    size_t top)
{
	const struct column columns[] = {
		{ "phase", COLUMN_NAME },
		{ "tool", COLUMN_NAME },
		{ "count", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER },
		{ "in GC", COLUMN_NUMBER },
		{ "GC-corrected", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },
		{ "user", COLUMN_NUMBER },
		{ "idle", COLUMN_NUMBER },
		{ run->counter ?: "", COLUMN_NUMBER },
		{ "allocated", COLUMN_NUMBER },
		{ "heap after", COLUMN_NUMBER },
		{ "RSS growth", COLUMN_NUMBER },
	};
	struct phase_totals totals = phase_totals_by_tool(run);
	struct phase_total overall = phases_overall(run);
	struct phase_total gc = gc_row(run);
	struct phase_table phases = {
		.table = table_new(columns, COUNT_OF(columns)),
		.wide = screen->columns >= WIDE_SCREEN,
		.counts_cpu = text_equal(run->counter, "cpu"),
	};

	for (size_t i = 0; i < MIN(totals.rows.count, top); i++)
		add_phase_row(&phases, &totals.rows.items[i], STYLE_PLAIN);
	if (gc.count > 0)
		add_phase_row(&phases, &gc, STYLE_STRONG);
	if (known(overall.total_ns) || known(overall.cpu_ns) ||
	    known(overall.counted))
		add_phase_row(&phases, &overall, STYLE_STRONG);
	table_finish(phases.table, screen);
	print_left_out(screen, totals.rows.count, top);
	if (phases.partial)
		screen_paragraph(screen, STYLE_FAINT,
		                 "> Calls under the granularity add no CPU "
		                 "time or RSS growth.");
	if (totals.rows.count == 0 && gc.count == 0)
		print_no_phases(screen, run);
	VECTOR_RELEASE(&totals.rows);
}

static void add_thread_row(struct table *table, const struct run *run,
                           const struct thread_total *row, int64_t longest_ns)
{
	const struct process *process = run_process(run, row->process);
	struct buffer owner = { 0 };

	if (process)
		add_tool_and_unit(&owner, process);
	table_cell(table, row->name);
	table_cell(table, buffer_text(&owner));
	time_cell(table, row->run_ns);
	table_cell(table, row->phases ? human_count(row->phases).text : NULL);
	time_cell(table,
	          row->phases_ns == row->run_ns ? UNKNOWN : row->phases_ns);
	table_bar(table, row->run_ns, longest_ns);
	buffer_release(&owner);
}

void print_by_thread(const struct screen *screen, const struct run *run,
                     size_t top)
{
	static const struct column columns[] = {
		{ "thread", COLUMN_NAME },      { "process", COLUMN_NAME },
		{ "time", COLUMN_NUMBER },      { "phases", COLUMN_NUMBER },
		{ "in phases", COLUMN_NUMBER }, { "", COLUMN_BAR },
	};
	struct thread_totals totals = thread_totals(run);
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < MIN(totals.rows.count, top); i++)
		add_thread_row(table, run, &totals.rows.items[i],
		               totals.rows.items[0].run_ns);
	table_finish(table, screen);
	print_left_out(screen, totals.rows.count, top);
	if (totals.rows.count == 0 && run->phases.count > 0)
		screen_line(screen, STYLE_PLAIN,
		            "This profile does not tell threads apart.");
	else if (totals.rows.count == 0)
		print_no_phases(screen, run);
	VECTOR_RELEASE(&totals.rows);
}
