/* A table with a row for each side, and what accounts for their difference. */

#include "output/compare/diff_writer.h"

#include <math.h>
#include <string.h>

enum side_column {
	SIDE_NAME,
	SIDE_DATE,
	SIDE_RUNS,
	SIDE_MAIN,
	SIDE_SPREAD,
	SIDE_CHANGE,
	SIDE_CPU,
	SIDE_LINKER_WAIT,
	SIDE_MEMORY,
	SIDE_OUTPUT,
};

enum {
	DAY_LENGTH = sizeof "2000-01-01" - 1,
	LONGEST_QUOTE = 24,
};

/* What the sides have in common needs no column. */
struct common_traits {
	size_t runs; /* or 0 */
	bool day;
};

static struct diff_writer writer_for(const struct diff_writer *writer,
                                     const struct side *side)
{
	struct diff_writer own = *writer;

	own.comparison = &side->comparison;
	return own;
}

static const struct side *baseline_of(const struct diff_writer *writer)
{
	return sides_baseline(writer->view->sides);
}

static bool is_judged_side(const struct diff_writer *writer,
                           const struct side *side)
{
	return has_runs(side) && side != baseline_of(writer);
}

/* Sentences give long commands by their number. */
static bool is_numbered(const struct diff_view *view)
{
	FOR_EACH (side, &view->sides->list) {
		if (view->layout == LAYOUT_TURNS &&
		    strlen(side->name) > LONGEST_QUOTE)
			return true;
	}
	return false;
}

static size_t number_of(const struct diff_writer *writer,
                        const struct side *side)
{
	return (size_t)(side - writer->view->sides->list.items) + 1;
}

static const char *quoted_name(const struct diff_writer *writer,
                               const struct side *side)
{
	if (is_numbered(writer->view))
		return FORMAT(writer, "command %zu", number_of(writer, side));
	return writer->view->layout == LAYOUT_TURNS
	               ? FORMAT(writer, "'%s'", side->name)
	               : side->name;
}

static struct formatted date_of(const struct side *side)
{
	return iso_date(side->metrics.runs.items[0].unix_ns);
}

static struct common_traits find_common(const struct diff_writer *writer)
{
	const struct side *first = baseline_of(writer);
	struct common_traits common = { first->comparison.after.runs, true };

	FOR_EACH (side, &writer->view->sides->list) {
		if (!has_runs(side))
			continue;
		if (side->comparison.after.runs != common.runs)
			common.runs = 0;
		common.day &= strncmp(date_of(side).text, date_of(first).text,
		                      DAY_LENGTH) == 0;
	}
	return common;
}

static struct diff_cell plain_cell(const struct diff_writer *writer,
                                   const char *text)
{
	return (struct diff_cell){ *text ? pool_intern(writer->strings, text)
		                         : NULL,
		                   STYLE_PLAIN };
}

static struct diff_cell verdict_cell(const struct diff_writer *writer)
{
	static const enum style styles[] = {
		[VERDICT_SAME] = STYLE_PLAIN,
		[VERDICT_SLOWER] = STYLE_BAD,
		[VERDICT_FASTER] = STYLE_GOOD,
	};
	enum diff_verdict verdict = writer->comparison->verdict;
	const char *percent =
		signed_percent(writer, headline_change(writer->comparison));

	if (verdict == VERDICT_SAME || !percent)
		return (struct diff_cell){ percent, STYLE_PLAIN };
	writer->section->legend = NOISE_LEGEND;
	return (struct diff_cell){ FORMAT(writer, "*%s", percent),
		                   styles[verdict] };
}

static void add_measures(const struct diff_writer *writer,
                         const struct side *side, struct diff_cell *cells)
{
	enum metric headline = baseline_of(writer)->comparison.headline;
	struct spread spread =
		side->comparison.rows.items->changes[headline].after;
	struct side_medians medians = side_medians(side);

	cells[SIDE_MAIN] =
		plain_cell(writer, metric_amount(headline, spread.median).text);
	if (spread.count > 1)
		cells[SIDE_SPREAD].text = FORMAT(
			writer, "±%s",
			human_share(spread.half_range, spread.median).text);
	if (is_judged_side(writer, side))
		cells[SIDE_CHANGE] = verdict_cell(writer);
	if (headline != METRIC_CPU)
		cells[SIDE_CPU] =
			plain_cell(writer, human_time(medians.cpu_ns).text);
	if (medians.linker_wait_ns > 0 && writer->view->layout != LAYOUT_LINKS)
		cells[SIDE_LINKER_WAIT] = plain_cell(
			writer, human_time(medians.linker_wait_ns).text);
	cells[SIDE_MEMORY] =
		plain_cell(writer, human_size(medians.peak_bytes).text);
	cells[SIDE_OUTPUT] =
		plain_cell(writer, human_size(side->output_bytes).text);
}

static struct diff_line side_line(const struct diff_writer *writer,
                                  const struct side *side,
                                  struct common_traits common)
{
	struct diff_line line = { { { side->name, STYLE_PLAIN } } };

	if (is_numbered(writer->view))
		line.cells[SIDE_NAME].text = FORMAT(
			writer, "%zu: %s", number_of(writer, side), side->name);
	if (!has_runs(side)) {
		line.cells[SIDE_MAIN] =
			(struct diff_cell){ "failed", STYLE_BAD };
		return line;
	}

	struct formatted date = date_of(side);
	if (writer->view->layout == LAYOUT_TREND && *date.text)
		line.cells[SIDE_DATE].text =
			common.day
				? FORMAT(writer, "%s",
		                         date.text + DAY_LENGTH + 1)
				: FORMAT(writer, "%.*s", DAY_LENGTH, date.text);
	if (!common.runs)
		line.cells[SIDE_RUNS].text =
			FORMAT(writer, "%zu", side->comparison.after.runs);
	add_measures(writer, side, line.cells);
	return line;
}

static void add_side_table(const struct diff_writer *writer,
                           struct common_traits common)
{
	static const char *const names[] = {
		[LAYOUT_TREND] = "side",
		[LAYOUT_TURNS] = "command",
		[LAYOUT_LINKS] = "linker",
	};
	const struct side *baseline = baseline_of(writer);
	enum diff_layout layout = writer->view->layout;
	enum metric headline = baseline->comparison.headline;
	const char *titles[DIFF_COLUMNS] = {
		[SIDE_NAME] = names[layout],
		[SIDE_DATE] = common.day ? FORMAT(writer, "%.*s", DAY_LENGTH,
		                                  date_of(baseline).text)
		                         : "date",
		[SIDE_RUNS] = "runs",
		[SIDE_MAIN] = headline == METRIC_COUNTER
		                      ? baseline->comparison.counter
		              : headline == METRIC_CPU ? "cpu"
		              : layout == LAYOUT_LINKS ? "wait"
		                                       : "wall",
		[SIDE_SPREAD] = "",
		[SIDE_CHANGE] = "change",
		[SIDE_CPU] = "cpu",
		[SIDE_LINKER_WAIT] = "linking",
		[SIDE_MEMORY] = "memory",
		[SIDE_OUTPUT] = "output",
	};
	struct diff_table *table = &writer->section->tables[ROW_TOTAL];

	FOR_EACH (side, &writer->view->sides->list) {
		struct diff_writer own = writer_for(writer, side);

		VECTOR_PUSH(&table->lines, side_line(&own, side, common));
	}
	set_titles(table, titles);
}

static double relative_size(const struct side *side)
{
	const struct change *total = headline_change(&side->comparison);

	return fabs(log((double)MAX(total->after.median, 1) /
	                (double)MAX(total->before.median, 1)));
}

/* Regressions come first, then other changes beyond noise. */
static int weight_of(const struct diff_writer *writer, const struct side *side)
{
	return 2 * is_regression(&side->comparison, writer->view->gate) +
	       (side->comparison.verdict != VERDICT_SAME);
}

/* The side that differs most from the baseline, or NULL if there is none. */
static const struct side *most_different(const struct diff_writer *writer)
{
	const struct side *most = NULL;

	FOR_EACH (side, &writer->view->sides->list) {
		if (is_judged_side(writer, side) &&
		    (!most ||
		     (COMPARE(weight_of(writer, side), weight_of(writer, most))
		              ?: COMPARE(relative_size(side),
		                         relative_size(most))) > 0))
			most = side;
	}
	return most;
}

/* Returns "B takes 20% more time than A", for a side with a verdict. */
static const char *describe_change(const struct diff_writer *writer,
                                   const struct side *side)
{
	const struct comparison *comparison = &side->comparison;
	const struct change *total = headline_change(comparison);
	int64_t before = total->before.median, amount = change_amount(total);
	bool counted = comparison->headline == METRIC_COUNTER;
	const char *name = quoted_name(writer, side);
	const char *first = quoted_name(writer, baseline_of(writer));
	const char *what = counted ? comparison->counter
	                   : comparison->headline == METRIC_CPU ? "CPU time"
	                                                        : "time";

	if (before > 0 && amount >= before)
		return FORMAT(writer, "%s takes %.1f times as %s %s as %s",
		              name,
		              (double)total->after.median / (double)before,
		              counted ? "many" : "much", what, first);
	return FORMAT(writer, "%s takes %s %s %s than %s", name,
	              human_share(llabs(amount), before).text,
	              amount > 0 ? "more"
	              : counted  ? "fewer"
	                         : "less",
	              what, first);
}

static struct diff_cell describe_sides(const struct diff_writer *writer,
                                       const struct side *most)
{
	if (!most)
		return (struct diff_cell){ "Nothing to compare with",
			                   STYLE_WARNING };

	struct diff_writer own = writer_for(writer, most);
	enum diff_verdict verdict = most->comparison.verdict;

	if (!most->comparison.judged ||
	    !headline_change(own.comparison)->measured)
		return (struct diff_cell){ "Cannot judge", STYLE_WARNING };
	if (writer->view->layout == LAYOUT_LINKS && verdict != VERDICT_FASTER)
		return (struct diff_cell){
			FORMAT(writer, "No linker beats %s beyond noise",
			       baseline_of(writer)->name),
			STYLE_STRONG
		};
	if (verdict == VERDICT_SAME)
		return (struct diff_cell){ "No change beyond noise",
			                   STYLE_STRONG };
	return (struct diff_cell){
		FORMAT(writer, "%s%s", describe_change(writer, most),
		       writer->view->layout == LAYOUT_LINKS
		               ? ""
		               : name_culprits(&own)),
		verdict == VERDICT_SLOWER ? STYLE_BAD : STYLE_GOOD,
	};
}

/* Tells of each regression, or else of the side that came closest to one. */
static void remark_on_gate(const struct diff_writer *writer)
{
	const struct diff_view *view = writer->view;
	enum gate_outcome worst = GATE_UNMEASURED;

	FOR_EACH (side, &view->sides->list) {
		if (is_judged_side(writer, side))
			worst = MAX(worst,
			            judge_gate(&side->comparison, view->gate)
			                    .outcome);
	}
	FOR_EACH (side, &view->sides->list) {
		struct diff_writer own = writer_for(writer, side);
		bool named =
			view->sides->list.count > 2 && worst > GATE_NOT_SLOWER;

		if (!is_judged_side(writer, side) ||
		    judge_gate(own.comparison, view->gate).outcome != worst)
			continue;
		VECTOR_PUSH(&writer->section->remarks,
		            named ? FORMAT(writer, "%s: %s",
		                           quoted_name(writer, side),
		                           describe_gate(&own))
		                  : describe_gate(&own));
		if (worst != GATE_REGRESSION)
			break;
	}
}

static void remark_on_side(const struct diff_writer *writer,
                           const struct side *side)
{
	typeof(writer->section->remarks) *remarks = &writer->section->remarks;
	const char *name = quoted_name(writer, side);
	struct error err;

	if (side->failure)
		VECTOR_PUSH(remarks, FORMAT(writer, "%s failed: %s", name,
		                            side->failure));
	else if (side->comparison.after.failures > 0)
		VECTOR_PUSH(remarks,
		            FORMAT(writer, "%s: %zu of %zu runs failed.", name,
		                   side->comparison.after.failures,
		                   side->metrics.runs.count));
	else if (run_work_check(&side->work, side->name, &err) < 0)
		VECTOR_PUSH(remarks,
		            FORMAT(writer,
		                   "The runs of %s did different work. Reset "
		                   "the build before each, with --prepare.",
		                   name));
}

static void add_side_remarks(const struct diff_writer *writer,
                             struct common_traits common)
{
	const struct diff_view *view = writer->view;
	typeof(writer->section->remarks) *remarks = &writer->section->remarks;
	bool judged = true;

	if (view->gate->limit >= 0)
		remark_on_gate(writer);
	if (view->remark)
		VECTOR_PUSH(remarks, view->remark);
	FOR_EACH (side, &view->sides->list) {
		remark_on_side(writer, side);
		judged &= !has_runs(side) || side->comparison.judged;
	}
	if (common.runs > 1)
		VECTOR_PUSH(remarks,
		            FORMAT(writer, "Medians of %zu runs each%s.",
		                   common.runs,
		                   view->layout == LAYOUT_TREND
		                           ? ""
		                           : ", made in turns"));
	if (view->unsettled)
		VECTOR_PUSH(remarks, "The runs vary so much that a change can "
		                     "stay hidden. Use a "
		                     "larger --repeat, or a quieter machine.");
	if (!judged)
		VECTOR_PUSH(remarks,
		            FORMAT(writer,
		                   "Too few runs to tell a change from noise: "
		                   "each side needs %d.",
		                   MIN_RUNS_TO_JUDGE));
}

static void add_account(const struct diff_writer *writer,
                        const struct side *most)
{
	struct diff_writer own = writer_for(writer, most);

	writer->section->verdict = (struct diff_cell){
		FORMAT(writer, "What changed from %s to %s",
		       quoted_name(writer, baseline_of(writer)),
		       quoted_name(writer, most)),
		STYLE_STRONG,
	};
	if (!own.comparison->interleaved)
		remark_on_machine(&own);
	add_change_tables(&own, 1 << ROW_TOOL | 1 << ROW_UNIT | 1 << ROW_PHASE);
}

/* The headline tells of `most`. */
static void remark_on_other_changes(const struct diff_writer *writer,
                                    const struct side *most)
{
	FOR_EACH (side, &writer->view->sides->list) {
		struct diff_writer own = writer_for(writer, side);

		if (side != most && is_judged_side(writer, side) &&
		    side->comparison.verdict != VERDICT_SAME &&
		    *name_culprits(&own))
			VECTOR_PUSH(&writer->section->remarks,
			            FORMAT(writer, "%s%s.",
			                   describe_change(writer, side),
			                   name_culprits(&own)));
	}
}

void add_sides(struct diff_content *content, const struct diff_view *view)
{
	struct diff_writer writer = { view, NULL, &content->sections[0],
		                      &content->strings };
	struct common_traits common = find_common(&writer);
	bool links = view->layout == LAYOUT_LINKS;
	const struct side *most = links ? sides_fastest(view->sides) : NULL;

	most = most ?: most_different(&writer);
	writer.section->verdict = describe_sides(&writer, most);
	if (view->layout == LAYOUT_TURNS)
		remark_on_other_changes(&writer, most);
	add_side_remarks(&writer, common);
	add_side_table(&writer, common);
	if (links || !most ||
	    (most->comparison.judged && !weight_of(&writer, most)))
		return;
	writer.section = &content->sections[1];
	add_account(&writer, most);
	writer.section->legend =
		writer.section->legend ?: content->sections[0].legend;
	content->sections[0].legend = NULL;
}
