#include "analysis/phase_totals.h"

#include "base/memory.h"
#include "model/nesting.h"

#include <string.h>

const struct phase_total blank_phase_total = {
	.total_ns = UNKNOWN,
	.self_ns = UNKNOWN,
	.gc_ns = UNKNOWN,
	.cpu_ns = UNKNOWN,
	.user_ns = UNKNOWN,
	.idle_ns = UNKNOWN,
	.allocated_bytes = UNKNOWN,
	.rss_growth_bytes = UNKNOWN,
	.counted = UNKNOWN,
};

static void add(int64_t *total, int64_t figure)
{
	*total = measure_add(*total, figure);
}

static void add_phase(struct phase_total *row, const struct phase *phase,
                      bool counted_already)
{
	const struct phase_detail *detail = phase->detail;

	row->count += phase->count;
	add(&row->self_ns, phase->self_ns);
	if (counted_already)
		return;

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
	return strcmp(a->name, b->name);
}

static uint32_t row_of(struct phase_totals *totals, struct map *ids,
                       const char *name)
{
	uint32_t fresh = (uint32_t)totals->rows.count;
	uint32_t id = map_get_or_put(ids, (uintptr_t)name, fresh);

	if (id == fresh)
		VECTOR_PUSH(&totals->rows, blank_phase_total)->name = name;
	return id;
}

struct phase_totals phase_totals_by_name(const struct run *run)
{
	struct phase_totals totals = { 0 };
	struct map ids = { 0 };

	FOR_EACH (phase, &run->phases) {
		uint32_t row = row_of(&totals, &ids, phase->name);
		add_phase(&totals.rows.items[row], phase, phase->recursive);
	}
	map_release(&ids);
	VECTOR_SORT(&totals.rows, compare_totals);
	return totals;
}

struct phase_totals phase_totals_by(const struct run *run, phase_grouper *group,
                                    const void *context)
{
	const struct phase *phases = run->phases.items;
	uint32_t *rows = ALLOCATE(uint32_t, run->phases.count);
	struct phase_totals totals = { 0 };
	struct map ids = { 0 };

	for (size_t id = 0; id < run->phases.count; id++) {
		const char *name = group(&phases[id], context);
		rows[id] = name ? row_of(&totals, &ids, name) : NONE;
	}
	if (totals.rows.count > 0) {
		bool *inside =
			phases_inside_own_group(run, rows, totals.rows.count);

		for (size_t id = 0; id < run->phases.count; id++) {
			if (rows[id] != NONE)
				add_phase(&totals.rows.items[rows[id]],
				          &phases[id], inside[id]);
		}
		free(inside);
	}
	free(rows);
	map_release(&ids);
	VECTOR_SORT(&totals.rows, compare_totals);
	return totals;
}

static const char *unit_of(const struct phase *phase, const void *context)
{
	(void)context;
	return phase->unit;
}

struct phase_totals phase_totals_by_unit(const struct run *run)
{
	return phase_totals_by(run, unit_of, NULL);
}

/* A phase with a start that lies in no other. */
struct root {
	uint32_t thread;
	int64_t start_ns;
	int64_t end_ns;
};

static int compare_roots(const void *left, const void *right)
{
	const struct root *a = left, *b = right;

	return a->thread != b->thread ? COMPARE(a->thread, b->thread)
	                              : COMPARE(a->start_ns, b->start_ns);
}

/* Roots on one thread can overlap in part, and that time counts once. */
static void add_roots(int64_t *times, const struct root *roots, size_t count)
{
	int64_t until_ns = UNKNOWN;

	for (size_t i = 0; i < count; i++) {
		if (i > 0 && roots[i].thread != roots[i - 1].thread)
			until_ns = UNKNOWN;

		int64_t from_ns = MAX(until_ns, roots[i].start_ns);
		until_ns = MAX(from_ns, roots[i].end_ns);
		add(&times[roots[i].thread], until_ns - from_ns);
	}
}

/* The time in phases of each thread, and then of those that have no thread. */
static int64_t *time_threads(const struct run *run, const uint32_t *threads)
{
	uint32_t nowhere = (uint32_t)run->threads.count;
	int64_t *times = ALLOCATE(int64_t, nowhere + 1);
	VECTOR(struct root) roots = { 0 };

	for (uint32_t id = 0; id <= nowhere; id++)
		times[id] = UNKNOWN;
	FOR_EACH (phase, &run->phases) {
		if (phase->parent != NONE || phase->overlaps)
			continue;
		if (phase->thread == NONE)
			add(&times[nowhere], phase->wall_ns);
		else if (!phase_is_timed(phase))
			add(&times[threads[phase->thread]], phase->wall_ns);
		else
			VECTOR_PUSH(&roots,
			            (struct root){ threads[phase->thread],
			                           phase->start_ns,
			                           phase_end_ns(phase) });
	}
	VECTOR_SORT(&roots, compare_roots);
	add_roots(times, roots.items, roots.count);
	VECTOR_RELEASE(&roots);
	return times;
}

static int compare_threads(const void *left, const void *right)
{
	const struct thread_total *a = left, *b = right;

	if (a->run_ns != b->run_ns)
		return COMPARE(b->run_ns, a->run_ns);
	if (a->process != b->process)
		return COMPARE(a->process, b->process);
	return strcmp(a->name, b->name);
}

/* One for each thread, though those that another stands for have no name. */
static struct thread_total *sum_threads(const struct run *run)
{
	struct thread_total *sums =
		ALLOCATE(struct thread_total, run->threads.count);
	uint32_t *threads = threads_identify(run);
	int64_t *times = time_threads(run, threads);

	for (uint32_t id = 0; id < run->threads.count; id++) {
		const struct thread *thread = &run->threads.items[id];
		struct thread_total *sum = &sums[threads[id]];

		if (threads[id] == id)
			*sum = (struct thread_total){ thread->name,
				                      thread->process, UNKNOWN,
				                      times[id], 0 };
		sum->run_ns = MAX(sum->run_ns, thread->run_ns);
	}
	FOR_EACH (phase, &run->phases) {
		if (phase->thread != NONE)
			sums[threads[phase->thread]].phases += phase->count;
	}
	free(times);
	free(threads);
	return sums;
}

struct thread_totals thread_totals(const struct run *run)
{
	struct thread_total *sums = sum_threads(run);
	struct thread_totals totals = { 0 };

	for (size_t id = 0; id < run->threads.count; id++) {
		sums[id].run_ns = known_or(sums[id].run_ns, sums[id].phases_ns);
		if (sums[id].name)
			VECTOR_PUSH(&totals.rows, sums[id]);
	}
	free(sums);
	VECTOR_SORT(&totals.rows, compare_threads);
	return totals;
}

struct phases_overall phases_overall(const struct run *run)
{
	struct phases_overall overall = { UNKNOWN, UNKNOWN, false };
	uint32_t *threads = threads_identify(run);
	int64_t *times = time_threads(run, threads);

	for (size_t id = 0; id <= run->threads.count; id++)
		add(&overall.total_ns, times[id]);
	FOR_EACH (phase, &run->phases) {
		overall.incomplete |= phase->overlaps;
		if (phase->parent == NONE && !phase->overlaps)
			add(&overall.gc_ns, phase->gc_ns);
	}
	free(times);
	free(threads);
	return overall;
}

int64_t gc_total_ns(const struct run *run)
{
	int64_t total_ns = UNKNOWN;

	FOR_EACH (pause, &run->gc_pauses)
		add(&total_ns, pause->wall_ns);
	return total_ns;
}
