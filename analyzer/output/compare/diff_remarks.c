/* The sentences below the verdict on one comparison. */

#include "output/compare/diff_writer.h"

static const char *describe_side(const struct diff_writer *writer,
                                 const char *name,
                                 const struct compared_side *side)
{
	const struct metrics_run *first = side->metrics->runs.items;
	const char *failures = "";

	if (side->failures == side->metrics->runs.count)
		failures = ", which failed";
	else if (side->failures > 0)
		failures = FORMAT(writer, ", without %zu that failed",
		                  side->failures);
	return FORMAT(
		writer, "%s: %s%s%s, %zu run%s%s%s", name,
		first->label ? FORMAT(writer, "%s, in ", first->label) : "",
		first->source,
		metrics_have_one_source(side->metrics) ? "" : " and others",
		side->runs, side->runs == 1 ? "" : "s", failures,
		known(first->unix_ns)
			? FORMAT(writer, ", %s", iso_date(first->unix_ns).text)
			: "");
}

/* What a gate judged, unless that is the total. */
static const char *name_subject(const struct diff_writer *writer,
                                const struct gate_result *result)
{
	if (!result->row || result->row->kind == ROW_TOTAL)
		return "";
	return FORMAT(writer, "%s is ", result->row->name);
}

const char *describe_gate(const struct diff_writer *writer)
{
	double limit = writer->view->gate->limit;
	struct gate_result result =
		judge_gate(writer->comparison, writer->view->gate);
	const char *subject = name_subject(writer, &result);

	switch (result.outcome) {
	case GATE_WITHIN_LIMIT:
		return FORMAT(writer,
		              "Passed: %sworse, but within the limit of %g%%.",
		              subject, limit);
	case GATE_WITHIN_DRIFT:
		return FORMAT(
			writer,
			"Passed: %sworse by more than %g%%, but a drift in "
			"the machine's speed could explain that.",
			subject, limit);
	case GATE_DELAYED:
		return FORMAT(
			writer,
			"Passed: worse by more than %g%%, but not without "
			"the time that the machine took from the build.",
			limit);
	case GATE_REGRESSION:
		return FORMAT(writer,
		              "Regression: %sworse by more than %g%%, and "
		              "beyond noise (p = %.2g).",
		              subject, limit, result.p);
	default:
		return "Passed: not worse beyond noise.";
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

void remark_on_machine(const struct diff_writer *writer)
{
	const struct comparison *comparison = writer->comparison;
	const struct compared_side *before = &comparison->before;
	const struct compared_side *after = &comparison->after;

	if (has_delays(comparison))
		VECTOR_PUSH(
			&writer->section->remarks,
			FORMAT(writer,
		               "The build was starved of CPU by other work, "
		               "or stopped, for about %s before and %s "
		               "after. Judge it by CPU time.",
		               human_time(before->delay_ns).text,
		               human_time(after->delay_ns).text));
	if (has_unequal_cores(comparison))
		VECTOR_PUSH(&writer->section->remarks,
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
		VECTOR_PUSH(&writer->section->remarks,
		            FORMAT(writer, "Units: %zu new, %zu vanished",
		                   added, vanished));
}

void add_pair_remarks(const struct diff_writer *writer)
{
	const struct comparison *comparison = writer->comparison;
	typeof(writer->section->remarks) *remarks = &writer->section->remarks;
	const char *caveat = find_caveat(comparison);

	if (writer->view->gate->limit >= 0)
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
