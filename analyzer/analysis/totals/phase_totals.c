#include "analysis/totals/phase_totals.h"

#include "analysis/totals/codegen_units.h"
#include "base/hash.h"
#include "base/memory.h"
#include "model/nesting.h"

#include <string.h>

const struct phase_total blank_phase_total = {
	.process = NONE,
	.total_ns = UNKNOWN,
	.self_ns = UNKNOWN,
	.gc_ns = UNKNOWN,
	.cpu_ns = UNKNOWN,
	.user_ns = UNKNOWN,
	.idle_ns = UNKNOWN,
	.allocated_bytes = UNKNOWN,
	.rss_growth_bytes = UNKNOWN,
	.max_rss_bytes = UNKNOWN,
	.max_heap_bytes = UNKNOWN,
	.counted = UNKNOWN,
};

static void add(int64_t *total, int64_t value)
{
	*total = measure_add(*total, value);
}

void phase_total_add(struct phase_total *row, const struct phase *phase,
                     bool counted_already)
{
	const struct phase_detail *detail = phase->detail;

	if (row->count == 0)
		row->process = phase->process;
	row->count += phase->count;
	add(&row->self_ns, phase->self_ns);
	row->max_rss_bytes =
		MAX(row->max_rss_bytes,
	            MAX(detail->rss_start_bytes, detail->rss_end_bytes));
	row->max_heap_bytes = MAX(row->max_heap_bytes, detail->heap_bytes);
	if (counted_already)
		return;

	row->has_sums |= phase->summed && !known(detail->cpu_ns);
	add(&row->total_ns, phase->wall_ns);
	add(&row->gc_ns, phase->gc_ns);
	if (detail == &blank_phase_detail)
		return;
	add(&row->cpu_ns, detail->cpu_ns);
	add(&row->user_ns, detail->user_ns);
	add(&row->idle_ns, detail->idle_ns);
	add(&row->allocated_bytes, detail->allocated_bytes);
	add(&row->rss_growth_bytes,
	    measure_subtract(detail->rss_end_bytes, detail->rss_start_bytes));
	add(&row->counted,
	    measure_subtract(detail->counter_end, detail->counter_start));
}

static int compare_totals(const void *left, const void *right)
{
	const struct phase_total *a = left, *b = right;

	if (a->total_ns != b->total_ns)
		return COMPARE(b->total_ns, a->total_ns);
	if (a->cpu_ns != b->cpu_ns)
		return COMPARE(b->cpu_ns, a->cpu_ns);
	if (a->counted != b->counted)
		return COMPARE(b->counted, a->counted);
	return strcmp(a->name, b->name) ?: strcmp(a->tool ?: "", b->tool ?: "");
}

static struct phase_totals total_by_name(const struct run *run, bool by_tool)
{
	struct phase_totals totals = { 0 };
	struct map ids = { 0 };

	FOR_EACH (phase, &run->phases) {
		const struct process *owner = run_process(run, phase->process);
		const char *tool = by_tool && owner ? owner->tool : NULL;
		uint64_t key = hash_combine(hash_combine(0, (uintptr_t)tool),
		                            (uintptr_t)phase->name);
		uint32_t fresh = (uint32_t)totals.rows.count;
		uint32_t id = map_get_or_put(&ids, key, fresh);

		if (id >= fresh) {
			struct phase_total *row =
				VECTOR_PUSH(&totals.rows, blank_phase_total);
			row->name = phase->name;
			row->tool = tool;
		}
		phase_total_add(&totals.rows.items[id], phase,
		                phase->recursive);
	}
	map_release(&ids);
	VECTOR_SORT(&totals.rows, compare_totals);
	return totals;
}

struct phase_totals phase_totals_by_name(const struct run *run)
{
	return total_by_name(run, false);
}

struct phase_totals phase_totals_by_tool(const struct run *run)
{
	return total_by_name(run, true);
}

struct phase_totals phase_totals_by_unit(const struct run *run)
{
	const struct phase *phases = run->phases.items;
	uint32_t *rows = ALLOCATE(uint32_t, run->phases.count); /* by phase */
	struct phase_totals totals = { 0 };
	struct map ids = { 0 };

	for (size_t id = 0; id < run->phases.count; id++) {
		const char *unit = phases[id].unit;
		uint32_t fresh = (uint32_t)totals.rows.count;

		rows[id] = unit ? map_get_or_put(&ids, (uintptr_t)unit, fresh)
		                : NONE;
		if (rows[id] == fresh)
			VECTOR_PUSH(&totals.rows, blank_phase_total)->name =
				unit;
	}

	bool *inside = phases_inside_own_group(run, rows, totals.rows.count);
	for (size_t id = 0; id < run->phases.count; id++) {
		if (rows[id] >= totals.rows.count)
			continue;

		struct phase_total *row = &totals.rows.items[rows[id]];
		phase_total_add(row, &phases[id], inside[id]);
		row->function = row->function ?: unit_function(&phases[id]);
	}
	VECTOR_SORT(&totals.rows, compare_totals);
	map_release(&ids);
	free(inside);
	free(rows);
	return totals;
}

int64_t gc_total_ns(const struct run *run)
{
	int64_t total_ns = UNKNOWN;

	FOR_EACH (pause, &run->gc_pauses)
		add(&total_ns, pause->wall_ns);
	return total_ns;
}
