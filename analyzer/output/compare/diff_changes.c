/* The words and cells that describe one comparison. */

#include "output/compare/diff_writer.h"

#include <math.h>

static const char *metric_name(const struct diff_writer *writer,
                               enum metric metric)
{
	static const char *const names[] = {
		[METRIC_WALL] = "wall time",
		[METRIC_CPU] = "CPU time",
		[METRIC_RSS] = "peak RSS",
		[METRIC_SELF] = "self time",
	};
	return metric == METRIC_COUNTER ? writer->comparison->counter
	                                : names[metric];
}

struct formatted metric_amount(enum metric metric, int64_t amount)
{
	if (metric == METRIC_COUNTER)
		return human_count(amount);
	return metric == METRIC_RSS ? human_size(amount) : human_time(amount);
}

static const char *signed_amount(const struct diff_writer *writer,
                                 const struct change *change,
                                 enum metric metric)
{
	int64_t amount = change_amount(change);

	return FORMAT(writer, "%s%s", amount > 0 ? "+" : "",
	              metric_amount(metric, amount).text);
}

const char *signed_percent(const struct diff_writer *writer,
                           const struct change *change)
{
	if (change->before.median <= 0 || !known(change->after.median))
		return NULL;

	double percent = 100 * (double)change_amount(change) /
	                 (double)change->before.median;
	return FORMAT(writer, "%+.*f%%", fabs(percent) < 9.95, percent);
}

static const char *signed_share(const struct diff_writer *writer,
                                const struct change *change)
{
	const char *percent = signed_percent(writer, change);

	return percent ? FORMAT(writer, " (%s)", percent) : "";
}

/* The metric whose values a row's line shows, before and after. */
static enum metric main_metric(const struct comparison *comparison,
                               const struct compared_row *row)
{
	if (row->kind != ROW_OVERALL)
		return lead_metric(comparison, row->kind);
	return row->changes[METRIC_RSS].measured ? METRIC_RSS : METRIC_WALL;
}

/* Self time takes the column of wall time, and has none of its own. */
static bool has_own_column(const struct comparison *comparison,
                           enum metric metric)
{
	return metric != comparison->headline && metric != METRIC_SELF;
}

static struct diff_cell change_cell(const struct diff_writer *writer,
                                    const struct compared_row *row,
                                    enum metric metric)
{
	const struct change *change = &row->changes[metric];
	bool headline = metric == main_metric(writer->comparison, row);

	if (!change->measured)
		return (struct diff_cell){ 0 };
	return (struct diff_cell){
		FORMAT(writer, "%s%s%s", change->significant ? "*" : "",
		       signed_amount(writer, change, metric),
		       headline ? signed_share(writer, change) : ""),
		!change->significant        ? STYLE_PLAIN
		: change_amount(change) > 0 ? STYLE_BAD
					    : STYLE_GOOD,
	};
}

static struct diff_line line_of(const struct diff_writer *writer,
                                const struct compared_row *row)
{
	enum metric headline = main_metric(writer->comparison, row);
	const struct change *change = &row->changes[headline];
	struct diff_line line = { { { row->name, STYLE_PLAIN } } };
	struct diff_cell *next = &line.cells[3];

	if (change->measured) {
		line.cells[1].text = FORMAT(
			writer, "%s",
			metric_amount(headline, change->before.median).text);
		line.cells[2].text = FORMAT(
			writer, "%s",
			metric_amount(headline, change->after.median).text);
	}
	if (row->presence == PRESENT_AFTER)
		line.cells[1] = (struct diff_cell){ "new", STYLE_ACCENT };
	if (row->presence == PRESENT_BEFORE)
		line.cells[2] = (struct diff_cell){ "vanished", STYLE_ACCENT };
	*next++ = change_cell(writer, row, headline);
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		if (row->kind != ROW_OVERALL &&
		    has_own_column(writer->comparison, metric))
			*next++ = change_cell(writer, row, metric);
	}
	return line;
}

void set_titles(struct diff_table *table, const char *const *titles)
{
	FOR_EACH (line, &table->lines) {
		for (size_t i = 0; i < DIFF_COLUMNS; i++) {
			if (line->cells[i].text)
				table->titles[i] = titles[i];
		}
	}
}

static void add_title_row(const struct diff_writer *writer,
                          struct diff_table *table, enum row_kind kind)
{
	enum metric lead = lead_metric(writer->comparison, kind);
	const char *titles[DIFF_COLUMNS] = {
		kind == ROW_TOTAL ? "" : row_kind_name(kind), "before", "after",
		kind == ROW_TOTAL ? "change" : metric_name(writer, lead)
	};
	const char **next = &titles[4];

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		if (has_own_column(writer->comparison, metric))
			*next++ = metric_name(writer, metric);
	}
	set_titles(table, titles);
}

static bool is_significant(const struct comparison *comparison,
                           const struct compared_row *row)
{
	bool significant =
		row->changes[main_metric(comparison, row)].significant;

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		significant |= has_own_column(comparison, metric) &&
		               row->changes[metric].significant;
	return significant;
}

/* A phase must be in all of a side's runs, since short phases come and go. */
static bool is_new_or_vanished(const struct comparison *comparison,
                               const struct compared_row *row)
{
	const struct change *change = &row->changes[comparison->headline];

	return row->presence != PRESENT_IN_BOTH &&
	       (row->kind != ROW_PHASE ||
	        change->before.count == comparison->before.runs ||
	        change->after.count == comparison->after.runs);
}

/* Many builds link nothing, and then need no row to say so. */
static bool is_nil(const struct compared_row *row)
{
	const struct change *wall = &row->changes[METRIC_WALL];

	return row->kind == ROW_OVERALL && wall->measured &&
	       wall->before.max <= 0 && wall->after.max <= 0;
}

/* Shows the `top` largest changes, then up to `top` more that are notable. */
void add_change_tables(const struct diff_writer *writer, unsigned kinds)
{
	struct diff_section *content = writer->section;
	size_t top = writer->view->top;

	FOR_EACH (row, &writer->comparison->rows) {
		struct diff_table *table =
			&content->tables[row->kind == ROW_OVERALL ? ROW_TOTAL
		                                                  : row->kind];
		bool notable = is_new_or_vanished(writer->comparison, row) ||
		               is_significant(writer->comparison, row);

		if (!is_measured(row) || is_nil(row) ||
		    !(kinds >> row->kind & 1))
			continue;
		table->rows++;
		if (row->kind == ROW_OVERALL ||
		    table->lines.count < (notable ? 2 * top : top))
			VECTOR_PUSH(&table->lines, line_of(writer, row));
		if (is_significant(writer->comparison, row))
			content->legend = NOISE_LEGEND;
	}
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
		add_title_row(writer, &content->tables[kind], kind);
}

static const char *describe_spread(const struct diff_writer *writer,
                                   const struct spread *spread)
{
	enum metric metric = writer->comparison->headline;
	struct formatted median = metric_amount(metric, spread->median);

	if (spread->count == 1)
		return FORMAT(writer, "%s", median.text);
	return FORMAT(writer, "%s ±%s", median.text,
	              metric_amount(metric, spread->half_range).text);
}

static const char *blame(const struct diff_writer *writer,
                         const struct compared_row *row)
{
	enum metric metric = lead_metric(writer->comparison, row->kind);

	return FORMAT(writer, "%s%s (%s)",
	              row->kind == ROW_PHASE ? "phase " : "", row->name,
	              signed_amount(writer, &row->changes[metric], metric));
}

const char *name_culprits(const struct diff_writer *writer)
{
	const struct comparison *comparison = writer->comparison;
	const struct compared_row *unit = find_culprit(comparison, ROW_UNIT);
	const struct compared_row *phase = find_culprit(comparison, ROW_PHASE);
	const struct compared_row *any =
		unit ?: phase ?: find_culprit(comparison, ROW_TOOL);

	if (!any || (comparison->judged && comparison->verdict == VERDICT_SAME))
		return "";
	if (unit && phase)
		return FORMAT(writer, ", mostly in %s and in %s",
		              blame(writer, unit), blame(writer, phase));
	return FORMAT(writer, ", mostly in %s", blame(writer, any));
}

struct diff_cell describe_verdict(const struct diff_writer *writer)
{
	static const struct diff_cell verdicts[] = {
		[VERDICT_SAME] = { "No change beyond noise", STYLE_STRONG },
		[VERDICT_SLOWER] = { "Slower", STYLE_BAD },
		[VERDICT_FASTER] = { "Faster", STYLE_GOOD },
	};
	const struct comparison *comparison = writer->comparison;
	const struct change *total = headline_change(comparison);
	const char *metric = metric_name(writer, comparison->headline);
	struct diff_cell verdict = verdicts[comparison->verdict];

	if (!total->measured)
		return (struct diff_cell){
			FORMAT(writer, "Cannot judge: there is no total %s.",
			       metric),
			STYLE_WARNING
		};
	if (!comparison->judged)
		verdict = (struct diff_cell){ "Cannot judge", STYLE_WARNING };
	verdict.text =
		FORMAT(writer, "%s: %s %s -> %s%s%s", verdict.text, metric,
	               describe_spread(writer, &total->before),
	               describe_spread(writer, &total->after),
	               signed_share(writer, total), name_culprits(writer));
	return verdict;
}
