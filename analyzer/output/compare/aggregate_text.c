#include "base/buffer.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/compare/aggregate.h"
#include "output/text/table.h"

#include <inttypes.h>

enum {
	MOST_TOTALS = 10
};

struct aggregate_printer {
	const struct screen *screen;
	const struct aggregate *aggregate;
	bool timed; /* values are nanoseconds */
	const char *unit;
};

static struct formatted human_amount(const struct aggregate_printer *printer,
                                     int64_t amount)
{
	return printer->timed ? human_time(amount) : human_count(amount);
}

static const char *plural(int64_t count)
{
	return count == 1 ? "" : "s";
}

#define PRINT_HEADING(printer, ...)                                            \
	(screen_newline((printer)->screen),                                    \
	 screen_paragraph((printer)->screen, STYLE_STRONG, __VA_ARGS__))

static void print_location(const struct aggregate_printer *printer,
                           uint32_t interval)
{
	const struct intervals *intervals = &printer->aggregate->intervals;
	const char *process = interval_owner(intervals, interval);
	struct buffer location = { 0 };

	interval_locate(&location, intervals, interval, "`");
	screen_print(printer->screen, STYLE_PLAIN, "%s", location.data);
	if (process)
		screen_print(printer->screen, STYLE_FAINT, " [%s]", process);
	buffer_release(&location);
}

static void print_totals(const struct aggregate_printer *printer)
{
	size_t runs = printer->aggregate->metrics.runs.count;
	int64_t *totals = aggregate_totals(printer->aggregate);
	struct buffer list = { 0 };

	for (size_t run = 0; run < MIN(runs, MOST_TOTALS); run++)
		buffer_format(&list, "%s%s", run ? ", " : "",
		              known(totals[run])
		                      ? human_amount(printer, totals[run]).text
		                      : "?");
	if (runs > 1 && spread_of(totals, runs).count > 0) {
		screen_print(printer->screen, STYLE_PLAIN, "Run by run: %s%s",
		             list.data, runs > MOST_TOTALS ? ", ..." : "");
		screen_newline(printer->screen);
	}
	buffer_release(&list);
	free(totals);
}

static void print_overview(const struct aggregate_printer *printer)
{
	const struct aggregate *aggregate = printer->aggregate;
	const struct metrics_table *metrics = &aggregate->metrics;
	int64_t matched = (int64_t)aggregate->matching.matched.count;
	size_t failures = metrics_failures(metrics);

	screen_paragraph(
		printer->screen, STYLE_STRONG,
		"%zu run%s, %s interval%s matched, %s unmatched; in %s",
		metrics->runs.count, plural((int64_t)metrics->runs.count),
		human_count(matched).text, plural(matched),
		human_count(aggregate->matching.unmatched).text,
		aggregate_metric(aggregate) == METRIC_WALL ? "wall time"
		: printer->timed                           ? "CPU time"
				 : aggregate->counter);
	print_totals(printer);
	if (metrics->runs.count == 1)
		screen_paragraph(printer->screen, STYLE_WARNING,
		                 "One run cannot vary. Record several with "
		                 "`phasetrace run --repeat N`.");
	if (failures > 0)
		screen_paragraph(printer->screen, STYLE_WARNING,
		                 "%zu of the runs failed or did not finish.",
		                 failures);
	if (aggregate->intervals.merged)
		screen_paragraph(
			printer->screen, STYLE_FAINT,
			"A phase that was under the granularity in some "
			"run is merged into its parent.");
	if (metrics->counter && !aggregate->counter)
		screen_paragraph(printer->screen, STYLE_FAINT,
		                 "These runs have a counter too: --counter %s",
		                 metrics->counter);
}

static void print_extreme(const struct aggregate_printer *printer,
                          const struct extreme *entry, bool halved)
{
	const struct screen *screen = printer->screen;
	size_t matched = printer->aggregate->matching.matched.count;

	if (halved)
		screen_print(screen, STYLE_ACCENT, "  ±%" PRId64 "%s %s",
		             entry->value / 2, entry->value % 2 ? ".5" : "",
		             printer->unit);
	else
		screen_print(screen, STYLE_ACCENT, "  %" PRId64 " %s",
		             entry->value, printer->unit);
	screen_print(screen, STYLE_PLAIN, ": ");
	if (entry->occurrences == 1)
		print_location(printer, (uint32_t)entry->source);
	else
		screen_print(screen, STYLE_PLAIN,
		             "%" PRId64 " occurrences, or %.2f%%",
		             entry->occurrences,
		             100.0 * (double)entry->occurrences /
		                     (double)matched);
	screen_newline(screen);
}

/* The indexes of a value that is in both rankings. */
struct shared_value {
	size_t small;
	size_t large;
};

/*
 * A value that is in both rankings is shown only once: the lower half of such
 * values among the smallest, and the rest among the largest.
 */
static void divide_shared(const struct extremes *smallest, bool *hide_small,
                          const struct extremes *largest, bool *hide_large)
{
	VECTOR(struct shared_value) shared = { 0 };
	size_t i = 0, j = largest->list.count;

	while (i < smallest->list.count && j > 0) {
		int64_t low = smallest->list.items[i].value;
		int64_t high = largest->list.items[j - 1].value;

		if (low == high)
			VECTOR_PUSH(&shared, (struct shared_value){ i, j - 1 });
		i += low <= high;
		j -= high <= low;
	}
	for (size_t k = 0; k < shared.count; k++) {
		i = shared.items[k].small;
		if (k < shared.count / 2 || smallest->list.items[i].value == 0)
			hide_large[shared.items[k].large] = true;
		else
			hide_small[i] = true;
	}
	VECTOR_RELEASE(&shared);
}

static void print_ranking(const struct aggregate_printer *printer,
                          const struct extremes *extremes, const bool *hidden,
                          bool halved)
{
	size_t count = extremes->list.count, shown = 0;

	PRINT_HEADING(printer,
	              "%s %zu %s:", extremes->largest ? "Largest" : "Smallest",
	              extremes->limit, halved ? "variances" : "durations");
	for (size_t i = 0; i < count; i++) {
		size_t at = extremes->largest ? count - 1 - i : i;
		if (hidden[at])
			continue;
		print_extreme(printer, &extremes->list.items[at], halved);
		shown++;
	}
	if (shown == 0)
		screen_line(printer->screen, STYLE_FAINT, "  no other value");
}

static void print_rankings(const struct aggregate_printer *printer,
                           enum ranking low, enum ranking high)
{
	const struct extremes *smallest = &printer->aggregate->rankings[low];
	const struct extremes *largest = &printer->aggregate->rankings[high];
	bool *hide_small = ALLOCATE(bool, smallest->list.count);
	bool *hide_large = ALLOCATE(bool, largest->list.count);

	divide_shared(smallest, hide_small, largest, hide_large);
	print_ranking(printer, smallest, hide_small, low == SMALLEST_RANGES);
	print_ranking(printer, largest, hide_large, low == SMALLEST_RANGES);
	free(hide_small);
	free(hide_large);
}

static void print_outlier(const struct aggregate_printer *printer,
                          const struct outlier *outlier, bool with_source)
{
	const struct screen *screen = printer->screen;
	const struct metrics_table *metrics = &printer->aggregate->metrics;
	int64_t excess = outlier->length - outlier->others.median;

	screen_print(screen, STYLE_ACCENT, "  run %zu", outlier->run + 1);
	if (with_source)
		screen_print(screen, STYLE_PLAIN, " (%s)",
		             metrics->runs.items[outlier->run].source);
	screen_print(screen, STYLE_PLAIN,
	             ": %s%s (%s against %s ±%s): ", excess > 0 ? "+" : "",
	             human_amount(printer, excess).text,
	             human_amount(printer, outlier->length).text,
	             human_amount(printer, outlier->others.median).text,
	             human_amount(printer, outlier->others.half_range).text);
	print_location(printer, outlier->interval);
	screen_newline(screen);
}

static void print_outliers(const struct aggregate_printer *printer)
{
	const struct aggregate *aggregate = printer->aggregate;
	bool with_source = !metrics_have_one_source(&aggregate->metrics);

	if (aggregate->metrics.runs.count < FEWEST_RUNS_FOR_OUTLIERS)
		PRINT_HEADING(printer, "Outliers: need at least %d runs.",
		              FEWEST_RUNS_FOR_OUTLIERS);
	else if (aggregate->outliers.count == 0)
		PRINT_HEADING(printer, "Outliers: none.");
	else
		PRINT_HEADING(printer, "Outliers, against the other runs:");
	FOR_EACH (outlier, &aggregate->outliers)
		print_outlier(printer, outlier, with_source);
}

static void print_subtree(const struct aggregate_printer *printer,
                          const struct unmatched_span *unmatched)
{
	const struct screen *screen = printer->screen;
	const struct intervals *intervals = &printer->aggregate->intervals;
	const struct union_span *span =
		&intervals->spans.items[unmatched->span];
	const char *process = span_owner(intervals, unmatched->span);
	const char *parent = intervals->spans.items[span->parent].label;
	bool in_first = unmatched->span < intervals->first_count / PART_COUNT;

	screen_print(screen, STYLE_PLAIN, "  `%s`", span->label);
	if (span->parent != 0)
		screen_print(screen, STYLE_PLAIN, " in `%s`", parent);
	if (process && process != parent)
		screen_print(screen, STYLE_FAINT, " [%s]", process);
	screen_print(screen, STYLE_PLAIN,
	             ": in %" PRIu32 " of %zu runs (%s run %" PRIu32
	             "), with %" PRId64 " interval%s",
	             span->runs, intervals->lengths.count,
	             in_first ? "not in" : "first in", span->odd_run + 1,
	             unmatched->intervals, plural(unmatched->intervals));
	screen_newline(screen);
}

static void print_unmatched(const struct aggregate_printer *printer)
{
	const struct aggregate *aggregate = printer->aggregate;
	size_t count = aggregate->matching.subtrees.count;

	if (count > 0)
		PRINT_HEADING(printer, "Unmatched:");
	for (size_t i = 0; i < MIN(count, aggregate->top); i++)
		print_subtree(printer, &aggregate->matching.subtrees.items[i]);
	print_left_out(printer->screen, count, aggregate->top);
}

static void add_spread(const struct aggregate_printer *printer,
                       struct table *table, const struct row_spread *row)
{
	const struct spread *spread = &row->spread;
	bool in_all = spread->count == printer->aggregate->metrics.runs.count;
	char text[2 * sizeof(struct formatted)];

	table_cell(table, row->name);
	table_cell(table, human_amount(printer, spread->median).text);
	snprintf(text, sizeof text, "±%s",
	         human_amount(printer, spread->half_range).text);
	table_cell(table, text);
	table_cell(table, human_share(spread->half_range, spread->median).text);
	table_cell(table, human_amount(printer, spread->min).text);
	table_cell(table, human_amount(printer, spread->max).text);
	table_cell(table,
	           in_all ? NULL : human_count((int64_t)spread->count).text);
}

static void print_spreads(const struct aggregate_printer *printer,
                          enum row_kind kind)
{
	const struct column columns[] = {
		{ kind == ROW_TOTAL ? "" : row_kind_name(kind), COLUMN_NAME },
		{ "median", COLUMN_NUMBER },
		{ "spread", COLUMN_NUMBER },
		{ "", COLUMN_NUMBER },
		{ "min", COLUMN_NUMBER },
		{ "max", COLUMN_NUMBER },
		{ "runs", COLUMN_NUMBER },
	};
	struct row_spreads spreads =
		aggregate_spreads(printer->aggregate, kind);
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t top = printer->aggregate->top;

	if (spreads.rows.count > 0)
		screen_newline(printer->screen);
	for (size_t i = 0; i < MIN(spreads.rows.count, top); i++)
		add_spread(printer, table, &spreads.rows.items[i]);
	table_finish(table, printer->screen);
	print_left_out(printer->screen, spreads.rows.count, top);
	VECTOR_RELEASE(&spreads.rows);
}

void print_aggregate(const struct screen *screen,
                     const struct aggregate *aggregate)
{
	bool timed =
		!aggregate->counter || text_equal(aggregate->counter, "cpu");
	struct aggregate_printer printer = { screen, aggregate, timed,
		                             timed ? "ns"
		                                   : aggregate->counter };

	print_overview(&printer);
	if (aggregate->matching.matched.count > 0) {
		print_rankings(&printer, SMALLEST_DURATIONS, LARGEST_DURATIONS);
		print_rankings(&printer, SMALLEST_RANGES, LARGEST_RANGES);
		print_outliers(&printer);
	}
	print_unmatched(&printer);
	print_spreads(&printer, ROW_TOTAL);
	print_spreads(&printer, ROW_ROLE);
	print_spreads(&printer, ROW_TOOL);
	print_spreads(&printer, ROW_PHASE);
}
