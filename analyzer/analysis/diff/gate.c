#include "analysis/diff/gate.h"

#include "base/text.h"

/*
 * A machine's speed drifts over time, which looks like a change if one side ran
 * after the other. The gate allows for a drift of this many percent.
 */
#define DRIFT_PERCENT 5.0

/* No more runs are spent on finding a change of less than this. */
#define MARGIN_PERCENT 10.0

/* One row's metric, under a gate. */
struct judged {
	const struct comparison *comparison;
	const struct compared_row *row;
	enum metric metric;
	bool alone; /* not one of all the units */
};

struct judged_list {
	VECTOR(struct judged) list;
};

static bool names_unit(const char *name, const char *unit)
{
	return text_equal(unit, name) ||
	       (text_ends(unit, name) &&
	        unit[strlen(unit) - strlen(name) - 1] == '/');
}

static bool covers(struct gate_subject subject, const struct compared_row *row)
{
	switch (subject.scope) {
	case JUDGE_TOTAL:
		return row->kind == ROW_TOTAL;
	case JUDGE_PEAK_MEMORY:
		return row->kind == ROW_OVERALL &&
		       text_equal(row->name, PEAK_MEMORY_ROW);
	case JUDGE_LINKER_WAIT:
		return row->kind == ROW_OVERALL &&
		       text_equal(row->name, LINKER_WAIT_ROW);
	case JUDGE_ANY_UNIT:
		return row->kind == ROW_UNIT;
	default:
		return row->kind == ROW_UNIT &&
		       names_unit(subject.unit, row->name);
	}
}

static size_t subject_count(const struct gate *gate)
{
	return MAX(gate->subjects.count, 1);
}

static struct gate_subject subject_at(const struct gate *gate, size_t index)
{
	return gate->subjects.count
	               ? gate->subjects.items[index]
	               : (struct gate_subject){ JUDGE_TOTAL, NULL };
}

static void add_rows(struct judged_list *rows,
                     const struct comparison *comparison,
                     struct gate_subject subject)
{
	enum metric metric = subject.scope == JUDGE_PEAK_MEMORY ? METRIC_RSS
	                     : subject.scope == JUDGE_LINKER_WAIT
	                             ? METRIC_WALL
	                             : comparison->headline;

	FOR_EACH (row, &comparison->rows) {
		if (covers(subject, row) && row->presence == PRESENT_IN_BOTH &&
		    row->changes[metric].measured)
			VECTOR_PUSH(&rows->list,
			            (struct judged){ comparison, row, metric,
			                             subject.scope !=
			                                     JUDGE_ANY_UNIT });
	}
}

static struct judged_list rows_of(const struct comparison *comparison,
                                  const struct gate *gate)
{
	struct judged_list rows = { 0 };

	for (size_t i = 0; i < subject_count(gate); i++)
		add_rows(&rows, comparison, subject_at(gate, i));
	return rows;
}

static const struct change *change_of(const struct judged *judged)
{
	return &judged->row->changes[judged->metric];
}

static struct rank_result test_at(const struct judged *judged, double percent)
{
	return test_row(judged->comparison, judged->row, judged->metric,
	                percent);
}

/* Returns 1 if the row is worse beyond noise, -1 if better, and else 0. */
static int direction_of(const struct judged *judged)
{
	int direction = COMPARE(change_amount(change_of(judged)), 0);

	if (!judged->alone)
		return change_of(judged)->significant ? direction : 0;

	struct rank_result result = test_at(judged, 0);
	return result.p <= judged->comparison->level &&
	                       result.direction == direction
	               ? direction
	               : 0;
}

/* One-sided: whether the change is above `percent` (1), or below it (-1). */
static bool lies_beyond(const struct judged *judged, double percent,
                        int direction)
{
	struct rank_result result = test_at(judged, percent);

	return result.direction == direction &&
	       result.p / 2 <= SIGNIFICANCE_LEVEL;
}

static bool is_over(const struct judged *judged, double percent)
{
	return 100 * (double)change_amount(change_of(judged)) >
	       percent * (double)change_of(judged)->before.median;
}

static bool delay_explains(const struct judged *judged, double percent)
{
	const struct comparison *comparison = judged->comparison;
	double before_ns = (double)comparison->before.undelayed_ns;
	double after_ns = (double)comparison->after.undelayed_ns;

	return judged->metric == METRIC_WALL &&
	       judged->row->kind == ROW_TOTAL &&
	       is_delayed(&comparison->after) &&
	       100 * (after_ns - before_ns) <= percent * before_ns;
}

static enum gate_outcome judge_row(const struct judged *judged, double limit)
{
	if (direction_of(judged) <= 0)
		return GATE_NOT_SLOWER;
	if (!is_over(judged, limit))
		return GATE_WITHIN_LIMIT;
	/* Drift and other work fall on both sides of runs made in turns. */
	if (judged->comparison->interleaved || judged->metric == METRIC_RSS)
		return GATE_REGRESSION;
	if (delay_explains(judged, limit))
		return GATE_DELAYED;
	return lies_beyond(judged, MIN(limit, DRIFT_PERCENT), 1)
	               ? GATE_REGRESSION
	               : GATE_WITHIN_DRIFT;
}

struct gate_result judge_gate(const struct comparison *comparison,
                              const struct gate *gate)
{
	struct judged_list rows = rows_of(comparison, gate);
	struct gate_result worst = { .outcome = GATE_UNMEASURED };

	FOR_EACH (judged, &rows.list) {
		enum gate_outcome outcome = judge_row(judged, gate->limit);

		if (outcome > worst.outcome)
			worst = (struct gate_result){
				outcome, judged->row, judged->metric,
				judged->alone ? test_at(judged, 0).p
					      : change_of(judged)->p
			};
	}
	VECTOR_RELEASE(&rows.list);
	return worst;
}

static int check_side(const struct compared_side *side, struct error *err)
{
	const struct metrics_table *metrics = side->metrics;
	size_t succeeded = metrics->runs.count - side->failures;

	if (succeeded >= MIN_RUNS_TO_JUDGE)
		return 0;
	return fail(
		err,
		"too few runs for --fail-above: %s has %zu%s, and each side "
		"needs at least %d; record with `phasetrace run --repeat 7`",
		metrics->runs.items[0].source, succeeded,
		side->failures ? " that succeeded" : "", MIN_RUNS_TO_JUDGE);
}

static int check_subject(const struct comparison *comparison,
                         struct gate_subject subject, struct error *err)
{
	static const char *const needs[] = {
		[JUDGE_TOTAL] = "a total",
		[JUDGE_PEAK_MEMORY] = "a peak memory",
		[JUDGE_LINKER_WAIT] = "a linker wait",
		[JUDGE_ANY_UNIT] = "a unit in common",
	};
	struct judged_list rows = { 0 };

	add_rows(&rows, comparison, subject);

	bool found = rows.list.count > 0;
	VECTOR_RELEASE(&rows.list);
	if (found)
		return 0;
	if (subject.scope == JUDGE_UNIT)
		return fail(err, "--judge: no unit %s is on both sides",
		            subject.unit);
	return fail(err,
	            "--fail-above needs %s for each run, and these files have "
	            "none",
	            needs[subject.scope]);
}

int check_gate(const struct comparison *comparison, const struct gate *gate,
               struct error *err)
{
	if (check_side(&comparison->before, err) < 0 ||
	    check_side(&comparison->after, err) < 0)
		return -1;
	for (size_t i = 0; i < subject_count(gate); i++) {
		if (check_subject(comparison, subject_at(gate, i), err) < 0)
			return -1;
	}
	return 0;
}

static bool is_row_settled(const struct judged *judged, double limit)
{
	int direction = direction_of(judged);
	double margin = MAX(limit, MARGIN_PERCENT);

	if (direction > 0 && limit >= 0)
		return lies_beyond(judged, limit,
		                   is_over(judged, limit) ? 1 : -1);
	if (direction != 0)
		return true;
	/* Some unit of many is always in doubt, so wait only for suspects. */
	if (!judged->alone)
		return !lies_beyond(judged, margin, 1);
	return change_of(judged)->after.max <= 0 ||
	       (lies_beyond(judged, margin, -1) &&
	        (limit >= 0 || lies_beyond(judged, -margin, 1)));
}

bool is_settled(const struct comparison *comparison, const struct gate *gate)
{
	struct judged_list rows = rows_of(comparison, gate);
	bool settled = true;

	FOR_EACH (judged, &rows.list)
		settled = settled && is_row_settled(judged, gate->limit);
	VECTOR_RELEASE(&rows.list);
	return settled;
}
