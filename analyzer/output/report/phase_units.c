/* What phases worked on: codegen units, headers, templates and functions. */

#include "analysis/totals/phase_ranking.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/report/phase_views.h"
#include "output/text/table.h"

/* Phases of LLVM's time profiler whose first argument names their subject. */
struct subject {
	const char *title;
	const char *phases[4]; /* ends with NULL */
};

static const struct subject subjects[] = {
	{ "header", { "Source" } },
	{ "template", { "InstantiateClass", "InstantiateFunction" } },
	{ "function", { "CodeGen Function", "OptFunction" } },
};

static const char *subject_of(const struct phase *phase, const void *context)
{
	const struct subject *subject = context;

	for (const char *const *name = subject->phases; *name; name++) {
		if (text_equal(phase->name, *name))
			return phase->args[0];
	}
	return NULL;
}

bool has_phase_units(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->unit)
			return true;
		for (size_t i = 0; i < COUNT_OF(subjects); i++) {
			if (subject_of(phase, &subjects[i]))
				return true;
		}
	}
	return false;
}

struct rankings {
	const struct screen *screen;
	const struct run *run;
	size_t top;
	bool started;
};

static void add_row(struct table *table, const struct phase_total *row,
                    const struct process *owner)
{
	table_cell(table, row->name);
	table_cell(table, owner ? owner->unit : NULL);
	table_cell(table, human_count(row->count).text);
	table_cell(table, human_time(row->total_ns).text);
	table_cell(table, human_time(row->self_ns).text);
	table_cell(table, human_time(row->cpu_ns).text);
	table_cell(table, human_size(row->allocated_bytes).text);
	table_cell(table, human_growth(row->rss_growth_bytes).text);
}

static void print_ranking(struct rankings *rankings, const char *title,
                          const struct phase_totals *totals, size_t count,
                          bool owned)
{
	const struct column columns[] = {
		{ title, COLUMN_NAME },         { "of", COLUMN_NAME },
		{ "phases", COLUMN_NUMBER },    { "total", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER },      { "CPU", COLUMN_NUMBER },
		{ "allocated", COLUMN_NUMBER }, { "RSS growth", COLUMN_NUMBER },
	};

	if (count == 0)
		return;
	if (rankings->started)
		screen_newline(rankings->screen);
	rankings->started = true;

	struct table *table = table_new(columns, COUNT_OF(columns));
	for (size_t i = 0; i < MIN(count, rankings->top); i++) {
		const struct phase_total *row = &totals->rows.items[i];

		add_row(table, row,
		        owned ? run_process(rankings->run, row->process)
		              : NULL);
	}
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

static void print_units(struct rankings *rankings)
{
	struct phase_totals units = phase_totals_by_unit(rankings->run);
	size_t measured = 0;

	print_ranking(rankings, "unit, by time", &units, units.rows.count,
	              true);
	VECTOR_SORT(&units.rows, compare_growth);
	FOR_EACH (unit, &units.rows)
		measured += known(unit->rss_growth_bytes);
	if (measured > 1)
		print_ranking(rankings, "unit, by RSS growth", &units, measured,
		              true);
	VECTOR_RELEASE(&units.rows);
}

void print_phase_units(const struct screen *screen, const struct run *run,
                       size_t top)
{
	struct rankings rankings = { screen, run, top, false };

	print_units(&rankings);
	for (size_t i = 0; i < COUNT_OF(subjects); i++) {
		size_t count;
		struct phase_totals totals = phase_ranking(
			run, subject_of, &subjects[i], top, &count);

		print_ranking(&rankings, subjects[i].title, &totals, count,
		              false);
		VECTOR_RELEASE(&totals.rows);
	}
}
