#include "analysis/diff/metrics_table.h"

#include "analysis/totals/coverage.h"
#include "analysis/totals/delays.h"
#include "analysis/totals/links.h"
#include "analysis/totals/memory_use.h"
#include "analysis/totals/phase_totals.h"
#include "analysis/totals/totals.h"
#include "base/hash.h"
#include "base/text.h"

const char *row_kind_name(enum row_kind kind)
{
	static const char *const names[ROW_KIND_COUNT] = {
		[ROW_TOTAL] = "total", [ROW_ROLE] = "role",
		[ROW_TOOL] = "tool",   [ROW_UNIT] = "unit",
		[ROW_PHASE] = "phase", [ROW_OVERALL] = "overall",
	};
	return names[kind];
}

uint32_t metrics_find(const struct metrics_table *metrics, enum row_kind kind,
                      const char *name)
{
	return map_get(&metrics->rows_by_name, hash_string(kind, name));
}

/* The row's values in the latest run. Valid until the next call. */
static int64_t *values_of(struct metrics_table *metrics, enum row_kind kind,
                          const char *name)
{
	uint32_t run = (uint32_t)metrics->runs.count - 1;
	uint32_t fresh = (uint32_t)metrics->rows.count;
	uint32_t id = map_get_or_put(&metrics->rows_by_name,
	                             hash_string(kind, name), fresh);

	if (id == fresh)
		VECTOR_PUSH(&metrics->rows,
		            (struct metrics_row){
				    kind, pool_intern(&metrics->strings, name),
				    NONE });

	uint32_t *last = &metrics->rows.items[id].last_cell;
	if (*last == NONE || metrics->cells.items[*last].run != run) {
		struct metrics_cell cell = { .run = run, .previous = *last };

		for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
			cell.values[metric] = UNKNOWN;
		*last = (uint32_t)metrics->cells.count;
		VECTOR_PUSH(&metrics->cells, cell);
	}
	return metrics->cells.items[*last].values;
}

static void add_count(struct metrics_table *metrics, enum row_kind kind,
                      const char *name, int64_t count)
{
	if (!name || !known(count))
		return;

	int64_t *total = &values_of(metrics, kind, name)[METRIC_COUNTER];
	*total = measure_add(*total, count);
}

static void add_process_counts(struct metrics_table *metrics,
                               const struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (!process->extra)
			continue;

		int64_t count = measure_subtract(process->extra->counter_end,
		                                 process->extra->counter_start);
		add_count(metrics, ROW_TOTAL, "total", count);
		add_count(metrics, ROW_ROLE, role_name(process->role), count);
		add_count(metrics, ROW_TOOL, process->tool, count);
		add_count(metrics, ROW_UNIT, process->unit, count);
	}
}

static void add_total(struct metrics_table *metrics, const struct run *run)
{
	int64_t *total = values_of(metrics, ROW_TOTAL, "total");

	FOR_EACH (process, &run->processes) {
		total[METRIC_RSS] =
			MAX(total[METRIC_RSS], process->max_rss_bytes);
	}
	total[METRIC_WALL] = run->wall_ns;
	total[METRIC_CPU] = run_cpu_ns(run);
	if (run->processes.count > 0)
		return;

	struct phase_total overall = phases_overall(run);
	total[METRIC_WALL] = known_or(total[METRIC_WALL], overall.total_ns);
	total[METRIC_CPU] = known_or(total[METRIC_CPU], overall.cpu_ns);
	total[METRIC_RSS] = overall.max_rss_bytes;
	total[METRIC_COUNTER] = overall.counted;
}

static void add_overall(struct metrics_table *metrics, const struct run *run)
{
	if (run->processes.count == 0)
		return;

	struct links links = links_find(run);
	struct memory_use memory = memory_use_of(run);

	values_of(metrics, ROW_OVERALL, LINKER_WAIT_ROW)[METRIC_WALL] =
		links.linker_wait_ns;
	values_of(metrics, ROW_OVERALL, PEAK_MEMORY_ROW)[METRIC_RSS] =
		memory.peak_bytes;
	VECTOR_RELEASE(&memory.holders.list);
	links_release(&links);
}

static void add_processes(struct metrics_table *metrics, const struct run *run)
{
	static const enum row_kind kinds[] = {
		[BY_ROLE] = ROW_ROLE,
		[BY_TOOL] = ROW_TOOL,
		[BY_UNIT] = ROW_UNIT,
	};
	struct times times = times_measure(run);

	for (enum grouping by = 0; by < COUNT_OF(kinds); by++) {
		struct totals totals = totals_by(run, &times, by);

		FOR_EACH (total, &totals.list) {
			int64_t *values =
				values_of(metrics, kinds[by], total->name);
			values[METRIC_WALL] = total->wall_ns;
			values[METRIC_CPU] = total->cpu_ns;
			values[METRIC_RSS] = total->max_rss_bytes;
			if (by != BY_UNIT)
				values[METRIC_SELF] = total->self_ns;
		}
		VECTOR_RELEASE(&totals.list);
	}
	times_release(&times);
	add_process_counts(metrics, run);
}

/* Whether a profile's unit is just its file's name, which varies by run. */
static bool is_file_title(const struct run *run, const char *unit)
{
	const char *rest = text_after(path_name(run->source), path_name(unit));

	return run->processes.count == 0 && rest && strchr(".-", *rest);
}

/* A unit keeps the values from its processes, which include its phases. */
static void add_phases(struct metrics_table *metrics, const struct run *run,
                       enum row_kind kind, struct phase_totals totals)
{
	/* Only a counter gives the CPU time of calls under the granularity. */
	bool counts_cpu = text_equal(run->counter, "cpu");

	FOR_EACH (total, &totals.rows) {
		if (kind == ROW_UNIT && is_file_title(run, total->name))
			continue;

		int64_t *values = values_of(metrics, kind, total->name);

		if (known(values[METRIC_WALL]))
			continue;
		values[METRIC_WALL] = total->total_ns;
		values[METRIC_CPU] =
			counts_cpu ? known_or(total->counted, total->cpu_ns)
				   : total->cpu_ns;
		values[METRIC_RSS] = total->max_rss_bytes;
		values[METRIC_COUNTER] = total->counted;
		if (kind == ROW_PHASE)
			values[METRIC_SELF] =
				known_or(total->self_ns, total->total_ns);
	}
	VECTOR_RELEASE(&totals.rows);
}

void metrics_add(struct metrics_table *metrics, const struct run *run)
{
	struct metrics_run added = {
		.source = pool_intern(&metrics->strings, run->source),
		.label = pool_intern(&metrics->strings, run->label),
		.unix_ns = run->unix_ns,
		.wall_ns = known_or(run->wall_ns, 0),
		.delay_ns =
			MIN(delays_of(run).starved_ns + run->machine.stopped_ns,
		            known_or(run->wall_ns, 0)),
		.cores = run_usable_cores(run),
		.failed = run->exit_code > 0 || run->signal || run->unfinished,
	};

	if (metrics->runs.count == 0)
		metrics->counter = pool_intern(&metrics->strings, run->counter);
	else if (!text_equal(metrics->counter, run->counter))
		metrics->counter = NULL;
	VECTOR_PUSH(&metrics->runs, added);
	add_total(metrics, run);
	add_overall(metrics, run);
	add_processes(metrics, run);
	add_phases(metrics, run, ROW_UNIT, phase_totals_by_unit(run));
	add_phases(metrics, run, ROW_PHASE, phase_totals_by_name(run));
}

void metrics_values(const struct metrics_table *metrics,
                    const struct metrics_row *row, enum metric metric,
                    int64_t *values)
{
	const struct metrics_cell *cells = metrics->cells.items;

	for (size_t run = 0; run < metrics->runs.count; run++)
		values[run] = UNKNOWN;
	for (uint32_t at = row->last_cell; at != NONE; at = cells[at].previous)
		values[cells[at].run] = cells[at].values[metric];
}

enum metric metrics_choose(const struct metrics_table *metrics,
                           const char *counter)
{
	const int64_t *total =
		metrics->cells.items[metrics->rows.items[0].last_cell].values;

	if (counter)
		return text_equal(counter, "cpu") ? METRIC_CPU : METRIC_COUNTER;
	return !known(total[METRIC_WALL]) && known(total[METRIC_CPU])
	               ? METRIC_CPU
	               : METRIC_WALL;
}

bool metrics_have_one_source(const struct metrics_table *metrics)
{
	FOR_EACH (run, &metrics->runs) {
		if (run->source != metrics->runs.items[0].source)
			return false;
	}
	return true;
}

size_t metrics_failures(const struct metrics_table *metrics)
{
	size_t failures = 0;

	FOR_EACH (run, &metrics->runs)
		failures += run->failed;
	return failures;
}

int require_counter(const char *source, const char *recorded, const char *asked,
                    struct error *err)
{
	if (text_equal(recorded, asked))
		return 0;
	if (recorded)
		return fail(err, "%s counts %s, not %s", source, recorded,
		            asked);
	return fail(err,
	            "%s has no count of %s: record one with "
	            "`phasetrace run --counter NAME`",
	            source, asked);
}

void metrics_release(struct metrics_table *metrics)
{
	VECTOR_RELEASE(&metrics->rows);
	VECTOR_RELEASE(&metrics->cells);
	VECTOR_RELEASE(&metrics->runs);
	map_release(&metrics->rows_by_name);
	pool_release(&metrics->strings);
}
