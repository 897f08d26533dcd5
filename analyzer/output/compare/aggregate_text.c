#include "base/buffer.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/compare/aggregate.h"
#include "output/text/table.h"

#include <inttypes.h>

enum {
	MOST_TOTALS = 10,
	LEAST_TEXT = 16, /* columns */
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

/*
 * Prints "  LEAD: TEXT [OWNER]". Text that does not fit gets a line of its own,
 * and the owner gets the room that is left.
 */
static void print_entry(const struct screen *screen, const char *lead,
                        const char *text, const char *owner)
{
	struct buffer head = { 0 }, body = { 0 }, tail = { 0 };
	int room = MAX(screen->columns, LEAST_TEXT) - (int)strlen("  : ");

	add_fitted(&head, lead, room);
	add_fitted(&body, text, room);
	room -= escaped_width(buffer_text(&body));

	bool wraps = escaped_width(buffer_text(&head)) > room;
	screen_put(screen, STYLE_PLAIN, "  ");
	screen_put(screen, STYLE_ACCENT, buffer_text(&head));
	screen_put(screen, STYLE_PLAIN, wraps ? ":\n    " : ": ");
	screen_put(screen, STYLE_PLAIN, buffer_text(&body));
	room -= (wraps ? 0 : escaped_width(buffer_text(&head))) +
	        (int)strlen(" []");
	if (owner && room >= MIN(LEAST_TEXT, (int)strlen(owner))) {
		buffer_add_text(&tail, " [");
		add_fitted(&tail, owner, room);
		buffer_add_char(&tail, ']');
		screen_put(screen, STYLE_FAINT, tail.data);
	}
	screen_newline(screen);
	buffer_release(&head);
	buffer_release(&body);
	buffer_release(&tail);
}

static void print_location(const struct aggregate_printer *printer,
                           const char *lead, uint32_t interval)
{
	const struct intervals *intervals = &printer->aggregate->intervals;
	struct buffer location = { 0 };

	interval_locate(&location, intervals, interval, "`");
	print_entry(printer->screen, lead, buffer_text(&location),
	            interval_owner(intervals, interval));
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
	if (runs > 1 && spread_of(totals, runs).count > 0)
		screen_paragraph(printer->screen, STYLE_PLAIN,
		                 "Run by run: %s%s", list.data,
		                 runs > MOST_TOTALS ? ", ..." : "");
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

/* Counts are exact, and so are times that are too short for another unit. */
static void add_value(struct buffer *text,
                      const struct aggregate_printer *printer, int64_t value,
                      bool halved)
{
	int64_t whole = halved ? value / 2 : value;

	buffer_add_text(text, halved ? "±" : "");
	if (printer->timed && whole >= MICROSECOND)
		buffer_add_text(text, human_time(whole).text);
	else
		buffer_format(text, "%" PRId64 "%s %s", whole,
		              halved && value % 2 ? ".5" : "", printer->unit);
}

static void print_extreme(const struct aggregate_printer *printer,
                          const struct extreme *entry, bool halved)
{
	size_t matched = printer->aggregate->matching.matched.count;
	struct buffer lead = { 0 }, text = { 0 };

	add_value(&lead, printer, entry->value, halved);
	if (entry->occurrences == 1) {
		print_location(printer, lead.data, (uint32_t)entry->source);
	} else {
		buffer_format(&text, "%" PRId64 " occurrences, or %.2f%%",
		              entry->occurrences,
		              100.0 * (double)entry->occurrences /
		                      (double)matched);
		print_entry(printer->screen, lead.data, text.data, NULL);
	}
	buffer_release(&lead);
	buffer_release(&text);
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
		if (hidden[i])
			continue;
		print_extreme(printer, &extremes->list.items[i], halved);
		shown++;
	}
	if (shown == 0)
		screen_line(printer->screen, STYLE_FAINT, "  no other value");
}

/* Prints a ranking, less what the ranking from the other end shows. */
static void print_end(const struct aggregate_printer *printer, enum ranking end)
{
	bool variances = end == SMALLEST_RANGES || end == LARGEST_RANGES;
	bool large = end == LARGEST_DURATIONS || end == LARGEST_RANGES;
	const struct extremes *rankings = printer->aggregate->rankings;
	const struct extremes *smallest =
		&rankings[variances ? SMALLEST_RANGES : SMALLEST_DURATIONS];
	const struct extremes *largest =
		&rankings[variances ? LARGEST_RANGES : LARGEST_DURATIONS];
	bool *hide_small = ALLOCATE(bool, smallest->list.count);
	bool *hide_large = ALLOCATE(bool, largest->list.count);

	divide_shared(smallest, hide_small, largest, hide_large);
	print_ranking(printer, large ? largest : smallest,
	              large ? hide_large : hide_small, variances);
	free(hide_small);
	free(hide_large);
}

static void print_outlier(const struct aggregate_printer *printer,
                          const struct outlier *outlier, bool with_source)
{
	const struct metrics_table *metrics = &printer->aggregate->metrics;
	int64_t excess = outlier->length - outlier->others.median;
	struct buffer lead = { 0 };

	buffer_format(&lead, "run %zu", outlier->run + 1);
	if (with_source)
		buffer_format(&lead, " (%s)",
		              metrics->runs.items[outlier->run].source);
	buffer_format(&lead, ": %s%s (%s against %s ±%s)",
	              excess > 0 ? "+" : "", human_amount(printer, excess).text,
	              human_amount(printer, outlier->length).text,
	              human_amount(printer, outlier->others.median).text,
	              human_amount(printer, outlier->others.half_range).text);
	print_location(printer, lead.data, outlier->interval);
	buffer_release(&lead);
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
	struct buffer lead = { 0 }, text = { 0 };

	buffer_format(&lead, "`%s`", span->label);
	if (span->parent != 0)
		buffer_format(&lead, " in `%s`", parent);
	if (process && process != parent)
		buffer_format(&lead, " [%s]", process);
	buffer_format(&text,
	              "in %" PRIu32 " of %zu runs (%s run %" PRIu32
	              "), with %" PRId64 " interval%s",
	              span->runs, intervals->lengths.count,
	              in_first ? "not in" : "first in", span->odd_run + 1,
	              unmatched->intervals, plural(unmatched->intervals));
	print_entry(screen, lead.data, text.data, NULL);
	buffer_release(&lead);
	buffer_release(&text);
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
		print_end(&printer, LARGEST_RANGES);
		print_outliers(&printer);
		print_end(&printer, LARGEST_DURATIONS);
		print_end(&printer, SMALLEST_RANGES);
		print_end(&printer, SMALLEST_DURATIONS);
	}
	print_unmatched(&printer);
	print_spreads(&printer, ROW_TOTAL);
	print_spreads(&printer, ROW_ROLE);
	print_spreads(&printer, ROW_TOOL);
	print_spreads(&printer, ROW_PHASE);
}
