#include "output/compare/diff_content.h"

#include "base/numbers.h"

#include <math.h>

struct diff_writer {
	struct diff_content *content;
	const struct diff_view *view;
	const struct comparison *comparison;
};

#define FORMAT(writer, ...)                                                    \
	pool_format(&(writer)->content->strings, __VA_ARGS__)

static const char *metric_name(const struct diff_writer *writer,
                               enum metric metric)
{
	static const char *const names[] = {
		[METRIC_WALL] = "wall time",
		[METRIC_CPU] = "CPU time",
		[METRIC_RSS] = "peak RSS",
	};
	return metric == METRIC_COUNTER ? writer->comparison->counter
	                                : names[metric];
}

static struct formatted human_amount(enum metric metric, int64_t amount)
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
	              human_amount(metric, amount).text);
}

/* Returns " (+5.0%)", or "" if there is no value before or after. */
static const char *signed_share(const struct diff_writer *writer,
                                const struct change *change)
{
	if (change->before.median <= 0 || !known(change->after.median))
		return "";

	double percent = 100 * (double)change_amount(change) /
	                 (double)change->before.median;
	return FORMAT(writer, " (%+.*f%%)", fabs(percent) < 9.95, percent);
}

static struct diff_cell change_cell(const struct diff_writer *writer,
                                    const struct compared_row *row,
                                    enum metric metric)
{
	const struct change *change = &row->changes[metric];
	bool headline = metric == writer->comparison->headline;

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
	enum metric headline = writer->comparison->headline;
	const struct change *main = &row->changes[headline];
	struct diff_line line = { { { row->name, STYLE_PLAIN } } };
	struct diff_cell *next = &line.cells[3];

	if (main->measured) {
		line.cells[1].text = FORMAT(
			writer, "%s",
			human_amount(headline, main->before.median).text);
		line.cells[2].text =
			FORMAT(writer, "%s",
		               human_amount(headline, main->after.median).text);
	}
	if (row->presence == PRESENT_AFTER)
		line.cells[1] = (struct diff_cell){ "new", STYLE_ACCENT };
	if (row->presence == PRESENT_BEFORE)
		line.cells[2] = (struct diff_cell){ "vanished", STYLE_ACCENT };
	*next++ = change_cell(writer, row, headline);
	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		if (metric != headline)
			*next++ = change_cell(writer, row, metric);
	}
	return line;
}

static void add_titles(const struct diff_writer *writer,
                       struct diff_table *table, enum row_kind kind)
{
	enum metric headline = writer->comparison->headline;
	const char *titles[DIFF_COLUMNS] = {
		kind == ROW_TOTAL ? "" : row_kind_name(kind), "before", "after",
		metric_name(writer, headline)
	};
	const char **next = &titles[4];

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		if (metric != headline)
			*next++ = metric_name(writer, metric);
	}
	FOR_EACH (line, &table->lines) {
		for (size_t i = 0; i < DIFF_COLUMNS; i++) {
			if (line->cells[i].text)
				table->titles[i] = titles[i];
		}
	}
}

static bool is_significant(const struct compared_row *row)
{
	bool significant = false;

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
		significant |= row->changes[metric].significant;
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

/* Shows the `top` largest changes, then up to `top` more that are notable. */
static void add_tables(const struct diff_writer *writer)
{
	struct diff_content *content = writer->content;
	size_t top = writer->view->top;

	FOR_EACH (row, &writer->comparison->rows) {
		struct diff_table *table = &content->tables[row->kind];
		bool notable = is_new_or_vanished(writer->comparison, row) ||
		               is_significant(row);

		if (!is_measured(row))
			continue;
		table->rows++;
		if (table->lines.count < (notable ? 2 * top : top))
			VECTOR_PUSH(&table->lines, line_of(writer, row));
		if (is_significant(row))
			content->legend = "* marks a change of the median that "
					  "is beyond noise.";
	}
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
		add_titles(writer, &content->tables[kind], kind);
}

static const char *describe_spread(const struct diff_writer *writer,
                                   const struct spread *spread)
{
	enum metric metric = writer->comparison->headline;
	struct formatted median = human_amount(metric, spread->median);

	if (spread->count == 1)
		return FORMAT(writer, "%s", median.text);
	return FORMAT(writer, "%s ±%s", median.text,
	              human_amount(metric, spread->half_range).text);
}

static struct diff_cell describe_verdict(const struct diff_writer *writer)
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
	verdict.text = FORMAT(writer, "%s: %s %s -> %s%s", verdict.text, metric,
	                      describe_spread(writer, &total->before),
	                      describe_spread(writer, &total->after),
	                      signed_share(writer, total));
	return verdict;
}

static const char *describe_side(const struct diff_writer *writer,
                                 const char *name,
                                 const struct compared_side *side)
{
	const char *failures = "";

	if (side->failures == side->metrics->runs.count)
		failures = ", which failed";
	else if (side->failures > 0)
		failures = FORMAT(writer, ", without %zu that failed",
		                  side->failures);
	return FORMAT(writer, "%s: %s%s, %zu run%s%s", name,
	              side->metrics->runs.items[0].source,
	              metrics_have_one_source(side->metrics) ? ""
	                                                     : " and others",
	              side->runs, side->runs == 1 ? "" : "s", failures);
}

static const char *describe_gate(const struct diff_writer *writer)
{
	double limit = writer->view->limit;

	switch (judge_gate(writer->comparison, limit)) {
	case GATE_NOT_SLOWER:
		return "Passed: not worse beyond noise.";
	case GATE_WITHIN_LIMIT:
		return FORMAT(writer,
		              "Passed: worse, but within the limit of %g%%.",
		              limit);
	case GATE_WITHIN_DRIFT:
		return FORMAT(writer,
		              "Passed: worse by more than %g%%, but a drift in "
		              "the machine's speed could explain that.",
		              limit);
	case GATE_DELAYED:
		return FORMAT(
			writer,
			"Passed: worse by more than %g%%, but not without "
			"the time that the machine took from the build.",
			limit);
	default:
		return FORMAT(writer,
		              "Regression: worse by more than %g%%, and "
		              "beyond noise (p = %.2g).",
		              limit, headline_change(writer->comparison)->p);
	}
}

static bool is_noisy(const struct spread *spread)
{
	return spread->half_range > spread->median / 10;
}

static double cores_of(const struct compared_side *side)
{
	return side->metrics->runs.items[0].cores;
}

static bool has_unequal_cores(const struct comparison *comparison)
{
	double before = cores_of(&comparison->before);
	double after = cores_of(&comparison->after);

	return before > 0 && after > 0 && before != after;
}

static bool has_delays(const struct comparison *comparison)
{
	return is_delayed(&comparison->before) ||
	       is_delayed(&comparison->after);
}

static void remark_on_machine(const struct diff_writer *writer)
{
	const struct comparison *comparison = writer->comparison;
	const struct compared_side *before = &comparison->before;
	const struct compared_side *after = &comparison->after;

	if (has_delays(comparison))
		VECTOR_PUSH(
			&writer->content->remarks,
			FORMAT(writer,
		               "The build was starved of CPU by other work, "
		               "or stopped, for about %s before and %s "
		               "after. Judge it by CPU time.",
		               human_time(before->delay_ns).text,
		               human_time(after->delay_ns).text));
	if (has_unequal_cores(comparison))
		VECTOR_PUSH(&writer->content->remarks,
		            FORMAT(writer,
		                   "The cores that the build could use, within "
		                   "any CPU quota, went from %g to %g.",
		                   cores_of(before), cores_of(after)));
}

/* Returns a reason to doubt the verdict, or NULL. */
static const char *find_caveat(const struct comparison *comparison)
{
	const struct change *total = headline_change(comparison);
	const struct change *cpu =
		&comparison->rows.items[0].changes[METRIC_CPU];

	if (!comparison->judged || !total->measured)
		return NULL;
	if (comparison->verdict == VERDICT_SAME)
		return is_noisy(&total->before) || is_noisy(&total->after)
		               ? "The runs vary by more than 10%, which can "
		                 "hide a change. Record more runs, or use a "
		                 "quieter machine."
		               : NULL;
	if (comparison->headline == METRIC_WALL && cpu->measured &&
	    !has_delays(comparison) && !has_unequal_cores(comparison) &&
	    (double)change_amount(cpu) / (double)change_amount(total) < 0.25)
		return "Little of the change is CPU time. The rest is waiting: "
		       "in the build itself, or for other work on the machine.";
	return NULL;
}

/* The tables may be too short to list them all. */
static void count_new_and_vanished(const struct diff_writer *writer)
{
	size_t added = 0, vanished = 0;

	FOR_EACH (row, &writer->comparison->rows) {
		added +=
			row->kind == ROW_UNIT && row->presence == PRESENT_AFTER;
		vanished += row->kind == ROW_UNIT &&
		            row->presence == PRESENT_BEFORE;
	}
	if (added + vanished > 0)
		VECTOR_PUSH(&writer->content->remarks,
		            FORMAT(writer, "Units: %zu new, %zu vanished",
		                   added, vanished));
}

static void add_remarks(const struct diff_writer *writer)
{
	const struct comparison *comparison = writer->comparison;
	typeof(writer->content->remarks) *remarks = &writer->content->remarks;
	const char *caveat = find_caveat(comparison);

	if (writer->view->limit >= 0)
		VECTOR_PUSH(remarks, describe_gate(writer));
	VECTOR_PUSH(remarks,
	            describe_side(writer, "Before", &comparison->before));
	VECTOR_PUSH(remarks,
	            describe_side(writer, "After", &comparison->after));
	if (comparison->interleaved && comparison->judged)
		VECTOR_PUSH(remarks,
		            "The runs were interleaved, so drift in the "
		            "machine's speed affects both sides.");
	remark_on_machine(writer);
	count_new_and_vanished(writer);
	if (!comparison->judged)
		VECTOR_PUSH(remarks,
		            FORMAT(writer,
		                   "Too few runs to tell a change from noise: "
		                   "each side needs %d. Record them with "
		                   "`phasetrace run --repeat 7`.",
		                   MIN_RUNS_TO_JUDGE));
	if (!comparison->counter && (comparison->before.metrics->counter ||
	                             comparison->after.metrics->counter))
		VECTOR_PUSH(remarks, "The sides have no counter in common.");
	if (caveat)
		VECTOR_PUSH(remarks, caveat);
}

struct diff_content diff_content_of(const struct diff_view *view)
{
	struct diff_content content = { 0 };
	struct diff_writer writer = { &content, view, view->comparison };

	content.verdict = describe_verdict(&writer);
	add_remarks(&writer);
	add_tables(&writer);
	return content;
}

void diff_content_release(struct diff_content *content)
{
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
		VECTOR_RELEASE(&content->tables[kind].lines);
	VECTOR_RELEASE(&content->remarks);
	pool_release(&content->strings);
}
