/* What phases worked on: codegen units, headers, templates and functions. */

#include "analysis/totals/codegen_units.h"
#include "analysis/totals/phase_totals.h"
#include "base/numbers.h"
#include "output/report/code.h"
#include "output/report/phase_views.h"
#include "output/text/table.h"

#include <string.h>

bool has_phase_units(const struct analysis *analysis)
{
	FOR_EACH (phase, &analysis->run->phases) {
		if (phase->unit)
			return true;
	}
	return analysis->code.headers.list.count > 0 ||
	       analysis->code.definitions.list.count > 0;
}

struct rankings {
	const struct screen *screen;
	const struct run *run;
	size_t top;
	bool started;
	bool shares_rss; /* see units_ran_in_parallel() */
};

/* Returns whether there is a table to print, and if so makes room for it. */
static bool start_table(struct rankings *rankings, size_t rows)
{
	if (rows > 0 && rankings->started)
		screen_newline(rankings->screen);
	rankings->started |= rows > 0;
	return rows > 0;
}

static void add_row(struct table *table, const struct rankings *rankings,
                    const struct phase_total *row)
{
	const struct process *owner = run_process(rankings->run, row->process);
	struct buffer module = { 0 };

	if (row->function)
		add_rust_module(&module, row->function);
	table_cell(table, row->name);
	table_cell(table, module.size ? buffer_text(&module) : NULL);
	buffer_release(&module);
	table_cell(table, owner ? owner->unit : NULL);
	table_cell(table, human_count(row->count).text);
	table_cell(table, human_time(row->total_ns).text);
	table_cell(table, human_time(row->self_ns).text);
	table_cell(table, human_time(row->cpu_ns).text);
	table_cell(table, human_size(row->allocated_bytes).text);
	table_cell(table, rankings->shares_rss
	                          ? NULL
	                          : human_growth(row->rss_growth_bytes).text);
}

static void print_ranking(struct rankings *rankings, const char *title,
                          const struct phase_totals *totals, size_t count)
{
	const struct column columns[] = {
		{ title, COLUMN_NAME },          { "main module", COLUMN_NAME },
		{ "of", COLUMN_NAME },           { "phases", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },      { "self", COLUMN_NUMBER },
		{ "CPU", COLUMN_NUMBER },        { "allocated", COLUMN_NUMBER },
		{ "RSS growth", COLUMN_NUMBER },
	};

	if (!start_table(rankings, count))
		return;

	struct table *table = table_new(columns, COUNT_OF(columns));
	for (size_t i = 0; i < MIN(count, rankings->top); i++)
		add_row(table, rankings, &totals->rows.items[i]);
	table_finish(table, rankings->screen);
	print_left_out(rankings->screen, count, rankings->top);
}

static int compare_growth(const void *left, const void *right)
{
	const struct phase_total *a = left, *b = right;

	return a->rss_growth_bytes != b->rss_growth_bytes
	               ? COMPARE(b->rss_growth_bytes, a->rss_growth_bytes)
	               : strcmp(a->name, b->name);
}

static int compare_allocation(const void *left, const void *right)
{
	const struct phase_total *a = left, *b = right;

	return COMPARE(b->allocated_bytes, a->allocated_bytes)
	               ?: strcmp(a->name, b->name);
}

static void print_by_memory(struct rankings *rankings,
                            struct phase_totals *units)
{
	size_t allocating = 0, growing = 0;

	FOR_EACH (unit, &units->rows) {
		allocating += known(unit->allocated_bytes);
		growing += known(unit->rss_growth_bytes);
	}
	if (allocating > 1) {
		VECTOR_SORT(&units->rows, compare_allocation);
		print_ranking(rankings, "unit, by allocation", units,
		              allocating);
	} else if (rankings->shares_rss) {
		screen_paragraph(
			rankings->screen, STYLE_FAINT,
			"Units are not ranked by memory: they ran in parallel "
			"and share one RSS, and this compiler "
			"does not count each thread's allocations. Build with "
			"-j1 to rank them.");
	} else if (growing > 1) {
		VECTOR_SORT(&units->rows, compare_growth);
		print_ranking(rankings, "unit, by RSS growth", units, growing);
	}
}

static void print_units(struct rankings *rankings)
{
	struct phase_totals units = phase_totals_by_unit(rankings->run);

	print_ranking(rankings, "unit, by time", &units, units.rows.count);
	print_by_memory(rankings, &units);
	VECTOR_RELEASE(&units.rows);
}

void print_phase_units(const struct screen *screen,
                       const struct analysis *analysis, size_t top)
{
	struct rankings rankings = { screen, analysis->run, top, false,
		                     units_ran_in_parallel(analysis->run) };

	print_units(&rankings);
	if (start_table(&rankings, analysis->code.headers.list.count))
		print_header_table(screen, analysis, top, false);
	for (enum definition_kind kind = 0; kind < DEFINITION_KINDS; kind++) {
		if (start_table(&rankings,
		                analysis->code.groups[kind].list.count))
			print_definition_table(screen, analysis, kind, top);
	}
}
