#include "analysis/ledger.h"

#include "analysis/phase_totals.h"
#include "analysis/totals.h"
#include "base/hash.h"
#include "base/text.h"

const char *row_kind_name(enum row_kind kind)
{
	static const char *const names[ROW_KIND_COUNT] = {
		[ROW_TOTAL] = "total", [ROW_ROLE] = "role",
		[ROW_TOOL] = "tool",   [ROW_UNIT] = "unit",
		[ROW_PHASE] = "phase",
	};
	return names[kind];
}

uint32_t ledger_find(const struct ledger *ledger, enum row_kind kind,
                     const char *name)
{
	return map_get(&ledger->rows_by_name, hash_string(kind, name));
}

/* The row's figures in the latest run. Valid until the next call. */
static int64_t *figures_of(struct ledger *ledger, enum row_kind kind,
                           const char *name)
{
	uint32_t run = (uint32_t)ledger->runs.count - 1;
	uint32_t fresh = (uint32_t)ledger->rows.count;
	uint32_t id = map_get_or_put(&ledger->rows_by_name,
	                             hash_string(kind, name), fresh);

	if (id == fresh)
		VECTOR_PUSH(&ledger->rows,
		            (struct ledger_row){
				    kind, pool_intern(&ledger->strings, name),
				    NONE });

	uint32_t *last = &ledger->rows.items[id].last_cell;
	if (*last == NONE || ledger->cells.items[*last].run != run) {
		struct ledger_cell cell = {
			{ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN }, run, *last
		};
		*last = (uint32_t)ledger->cells.count;
		VECTOR_PUSH(&ledger->cells, cell);
	}
	return ledger->cells.items[*last].figures;
}

static void add_count(struct ledger *ledger, enum row_kind kind,
                      const char *name, int64_t count)
{
	if (!name || !known(count))
		return;

	int64_t *total = &figures_of(ledger, kind, name)[METRIC_COUNTER];
	*total = measure_add(*total, count);
}

static void add_process_counts(struct ledger *ledger, const struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (!process->extra)
			continue;

		int64_t count = measure_subtract(process->extra->counter_end,
		                                 process->extra->counter_start);
		add_count(ledger, ROW_TOTAL, "total", count);
		add_count(ledger, ROW_ROLE, role_name(process->role), count);
		add_count(ledger, ROW_TOOL, process->tool, count);
		add_count(ledger, ROW_UNIT, process->unit, count);
	}
}

static void add_total(struct ledger *ledger, const struct run *run)
{
	int64_t *total = figures_of(ledger, ROW_TOTAL, "total");
	int64_t cpu_ns = UNKNOWN;

	FOR_EACH (process, &run->processes) {
		cpu_ns = measure_add(cpu_ns, process->cpu_ns);
		total[METRIC_RSS] =
			MAX(total[METRIC_RSS], process->max_rss_bytes);
	}
	total[METRIC_WALL] = run->wall_ns;
	total[METRIC_CPU] = known_or(run->cpu_ns, cpu_ns);
	if (run->processes.count > 0)
		return;

	struct phase_total overall = phases_overall(run);
	total[METRIC_WALL] = known_or(total[METRIC_WALL], overall.total_ns);
	total[METRIC_CPU] = known_or(total[METRIC_CPU], overall.cpu_ns);
	total[METRIC_RSS] = overall.max_rss_bytes;
	total[METRIC_COUNTER] = overall.counted;
}

static void add_processes(struct ledger *ledger, const struct run *run)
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
			int64_t *figures =
				figures_of(ledger, kinds[by], total->name);
			figures[METRIC_WALL] = total->wall_ns;
			figures[METRIC_CPU] = total->cpu_ns;
			figures[METRIC_RSS] = total->max_rss_bytes;
		}
		totals_release(&totals);
	}
	times_release(&times);
	add_process_counts(ledger, run);
}

/* A lone profile's unit may be only its file's name, which each run changes. */
static bool is_file_title(const struct run *run, const char *unit)
{
	const char *rest = text_after(path_name(run->source), path_name(unit));

	return run->processes.count == 0 && rest && strchr(".-", *rest);
}

/* A unit that processes have keeps their figures: they include its phases. */
static void add_phases(struct ledger *ledger, const struct run *run,
                       enum row_kind kind, struct phase_totals totals)
{
	/* Only a counter gives the CPU time of calls under the granularity. */
	bool counts_cpu = text_equal(run->counter, "cpu");

	FOR_EACH (total, &totals.rows) {
		if (kind == ROW_UNIT && is_file_title(run, total->name))
			continue;

		int64_t *figures = figures_of(ledger, kind, total->name);

		if (known(figures[METRIC_WALL]))
			continue;
		figures[METRIC_WALL] = total->total_ns;
		figures[METRIC_CPU] =
			counts_cpu ? known_or(total->counted, total->cpu_ns)
				   : total->cpu_ns;
		figures[METRIC_RSS] = total->max_rss_bytes;
		figures[METRIC_COUNTER] = total->counted;
	}
	VECTOR_RELEASE(&totals.rows);
}

void ledger_add(struct ledger *ledger, const struct run *run)
{
	struct ledger_run added = {
		.source = pool_intern(&ledger->strings, run->source),
		.unix_ns = run->unix_ns,
		.failed = run->exit_code > 0 || run->signal || run->unfinished,
	};

	if (ledger->runs.count == 0)
		ledger->counter = pool_intern(&ledger->strings, run->counter);
	else if (!text_equal(ledger->counter, run->counter))
		ledger->counter = NULL;
	VECTOR_PUSH(&ledger->runs, added);
	add_total(ledger, run);
	add_processes(ledger, run);
	add_phases(ledger, run, ROW_UNIT, phase_totals_by_unit(run));
	add_phases(ledger, run, ROW_PHASE, phase_totals_by_name(run));
}

void ledger_values(const struct ledger *ledger, const struct ledger_row *row,
                   enum metric metric, int64_t *values)
{
	const struct ledger_cell *cells = ledger->cells.items;

	for (size_t run = 0; run < ledger->runs.count; run++)
		values[run] = UNKNOWN;
	for (uint32_t at = row->last_cell; at != NONE; at = cells[at].previous)
		values[cells[at].run] = cells[at].figures[metric];
}

enum metric ledger_metric(const struct ledger *ledger, const char *counter)
{
	const int64_t *total =
		ledger->cells.items[ledger->rows.items[0].last_cell].figures;

	if (counter)
		return text_equal(counter, "cpu") ? METRIC_CPU : METRIC_COUNTER;
	return !known(total[METRIC_WALL]) && known(total[METRIC_CPU])
	               ? METRIC_CPU
	               : METRIC_WALL;
}

bool ledger_has_one_source(const struct ledger *ledger)
{
	FOR_EACH (run, &ledger->runs) {
		if (run->source != ledger->runs.items[0].source)
			return false;
	}
	return true;
}

size_t ledger_failures(const struct ledger *ledger)
{
	size_t failures = 0;

	FOR_EACH (run, &ledger->runs)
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

void ledger_release(struct ledger *ledger)
{
	VECTOR_RELEASE(&ledger->rows);
	VECTOR_RELEASE(&ledger->cells);
	VECTOR_RELEASE(&ledger->runs);
	map_release(&ledger->rows_by_name);
	pool_release(&ledger->strings);
}
