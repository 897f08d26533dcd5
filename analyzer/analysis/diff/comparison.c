#include "analysis/diff/comparison.h"

#include "analysis/diff/row_matching.h"
#include "analysis/totals/delays.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

#define CULPRIT_SHARE 0.6

struct comparer {
	struct comparison *comparison;
	int64_t *before, *after; /* room for a value of each run */
	VECTOR(struct hypothesis) families[ROW_KIND_COUNT][METRIC_COUNT];
};

static struct compared_side side_of(const struct metrics_table *metrics)
{
	size_t failures = metrics_failures(metrics);
	size_t succeeded = metrics->runs.count - failures;
	struct compared_side side = {
		.metrics = metrics,
		.runs = succeeded ? succeeded : failures,
		.failures = failures,
	};
	int64_t *delays = ALLOCATE(int64_t, side.runs);
	int64_t *rests = ALLOCATE(int64_t, side.runs);
	size_t count = 0;

	FOR_EACH (run, &metrics->runs) {
		if (run->failed && succeeded)
			continue;
		delays[count] = run->delay_ns;
		rests[count++] = run->wall_ns - run->delay_ns;
	}
	side.delay_ns = spread_of(delays, count).median;
	side.undelayed_ns = spread_of(rests, count).median;
	free(delays);
	free(rests);
	return side;
}

/* Whether the nth runs of both sides were always made one after the other. */
static bool are_interleaved(const struct metrics_table *before,
                            const struct metrics_table *after)
{
	size_t count = before->runs.count;

	if (count != after->runs.count || metrics_failures(before) ||
	    metrics_failures(after))
		return false;

	struct keyed *starts = ALLOCATE(struct keyed, 2 * count);
	for (uint32_t i = 0; i < count; i++) {
		starts[i] = (struct keyed){ before->runs.items[i].unix_ns, i };
		starts[count + i] =
			(struct keyed){ after->runs.items[i].unix_ns, i };
	}
	sort_by_key(starts, 2 * count);

	bool interleaved = known(starts[0].key);
	for (size_t i = 0; i < 2 * count; i += 2)
		interleaved &= starts[i].index == starts[i + 1].index &&
		               starts[i].key != starts[i + 1].key;
	free(starts);
	return interleaved;
}

/* Fills `values` from the runs that are compared. `row` may be NULL. */
static void gather(const struct compared_side *side,
                   const struct metrics_row *row, enum metric metric,
                   int64_t *values)
{
	const struct metrics_table *metrics = side->metrics;
	struct metrics_row absent = { .last_cell = NONE };
	size_t kept = 0;

	metrics_values(metrics, row ? row : &absent, metric, values);
	for (size_t run = 0; run < metrics->runs.count; run++) {
		if (side->runs == metrics->runs.count ||
		    !metrics->runs.items[run].failed)
			values[kept++] = values[run];
	}
}

static double pooled_variance(const struct comparer *comparer)
{
	size_t first = comparer->comparison->before.runs;
	size_t count = first + comparer->comparison->after.runs;
	double mean = 0, squares = 0;

	for (size_t i = 0; i < count; i++) {
		double value =
			(double)known_or(i < first ? comparer->before[i]
		                                   : comparer->after[i - first],
		                         0);
		double step = value - mean;

		mean += step / (double)(i + 1);
		squares += step * (value - mean);
	}
	return squares / (double)count;
}

int64_t change_amount(const struct change *change)
{
	return measure_subtract(known_or(change->after.median, 0),
	                        known_or(change->before.median, 0));
}

static struct rank_result test_values(const struct comparison *comparison,
                                      const int64_t *before,
                                      const int64_t *after, bool alone)
{
	size_t runs = comparison->before.runs;

	/* The paired test's least p is too large for one row among many. */
	if (alone && comparison->interleaved &&
	    least_paired_p(runs) <= comparison->level)
		return paired_test(before, after, runs);
	return rank_test(before, runs, after, comparison->after.runs);
}

/* Compares the values that gather() left in the comparer. */
static void compare_metric(struct comparer *comparer, struct compared_row *row,
                           enum metric metric)
{
	const struct comparison *comparison = comparer->comparison;
	size_t before_runs = comparison->before.runs;
	size_t after_runs = comparison->after.runs;
	struct change *change = &row->changes[metric];

	change->before = spread_of(comparer->before, before_runs);
	change->after = spread_of(comparer->after, after_runs);
	change->measured =
		(change->before.count > 0 || row->presence == PRESENT_AFTER) &&
		(change->after.count > 0 || row->presence == PRESENT_BEFORE);
	change->p = 1;
	if (!change->measured || !comparison->judged)
		return;

	struct rank_result result =
		test_values(comparison, comparer->before, comparer->after,
	                    row->kind <= ROW_OVERALL);
	/* If ranks and medians disagree on the direction, report no change. */
	if (result.direction == COMPARE(change_amount(change), 0))
		change->p = result.p;
	VECTOR_PUSH(&comparer->families[row->kind][metric],
	            (struct hypothesis){ change->p, pooled_variance(comparer),
	                                 &change->significant });
}

/* One of the rows may be NULL. */
static void compare_row(struct comparer *comparer,
                        const struct metrics_row *before,
                        const struct metrics_row *after)
{
	struct comparison *comparison = comparer->comparison;
	const struct metrics_row *named = after ? after : before;
	struct compared_row *row =
		VECTOR_PUSH(&comparison->rows,
	                    (struct compared_row){
				    .kind = named->kind,
				    .name = named->name,
				    .before = before,
				    .after = after,
				    .presence = !before  ? PRESENT_AFTER
	                                        : !after ? PRESENT_BEFORE
	                                                 : PRESENT_IN_BOTH });

	for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
		if (metric == METRIC_COUNTER &&
		    metrics_choose(comparison->after.metrics,
		                   comparison->counter) != metric)
			continue;
		gather(&comparison->before, before, metric, comparer->before);
		gather(&comparison->after, after, metric, comparer->after);
		compare_metric(comparer, row, metric);
	}
	if (!is_measured(row) && row->kind != ROW_TOTAL)
		comparison->rows.count--;
}

static void compare_rows(struct comparer *comparer)
{
	const struct metrics_table *before =
		comparer->comparison->before.metrics;
	const struct metrics_table *after = comparer->comparison->after.metrics;
	uint32_t *partners = match_rows(before, after);
	bool *taken = ALLOCATE(bool, after->rows.count);

	/* Hypotheses point into the rows, which therefore must not move. */
	VECTOR_RESERVE(&comparer->comparison->rows,
	               before->rows.count + after->rows.count);
	FOR_EACH (row, &before->rows) {
		uint32_t partner = partners[row - before->rows.items];

		compare_row(comparer, row,
		            partner == NONE ? NULL
		                            : &after->rows.items[partner]);
		if (partner != NONE)
			taken[partner] = true;
	}
	FOR_EACH (row, &after->rows) {
		if (!taken[row - after->rows.items])
			compare_row(comparer, NULL, row);
	}
	free(taken);
	free(partners);
}

static void correct_families(struct comparer *comparer)
{
	for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
		for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
			typeof(comparer->families[0][0]) *family =
				&comparer->families[kind][metric];

			holm_correct(family->items, family->count,
			             comparer->comparison->level);
			VECTOR_RELEASE(family);
		}
	}
}

enum metric lead_metric(const struct comparison *comparison, enum row_kind kind)
{
	bool nests = kind == ROW_ROLE || kind == ROW_TOOL || kind == ROW_PHASE;

	return nests && comparison->headline == METRIC_WALL
	               ? METRIC_SELF
	               : comparison->headline;
}

static int64_t size_of(const struct compared_row *row, enum metric metric)
{
	const struct change *change = &row->changes[metric];

	return change->measured ? llabs(change_amount(change)) : 0;
}

static int compare_sizes(const void *left, const void *right, void *comparison)
{
	const struct compared_row *a = left, *b = right;
	const enum metric order[] = { lead_metric(comparison, a->kind),
		                      METRIC_CPU, METRIC_RSS };

	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	if (a->kind == ROW_OVERALL)
		return strcmp(a->name, b->name);
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		if (size_of(a, order[i]) != size_of(b, order[i]))
			return COMPARE(size_of(b, order[i]),
			               size_of(a, order[i]));
	}
	return strcmp(a->name, b->name);
}

struct comparison compare_metrics(const struct metrics_table *before,
                                  const struct metrics_table *after,
                                  bool by_clock, double level)
{
	struct comparison comparison = { .before = side_of(before),
		                         .after = side_of(after),
		                         .level = level };
	struct comparer comparer = {
		.comparison = &comparison,
		.before = ALLOCATE(int64_t, before->runs.count),
		.after = ALLOCATE(int64_t, after->runs.count),
	};

	if (text_equal(before->counter, after->counter))
		comparison.counter = before->counter;
	comparison.headline =
		metrics_choose(after, by_clock ? NULL : comparison.counter);
	comparison.judged = MIN(comparison.before.runs,
	                        comparison.after.runs) >= MIN_RUNS_TO_JUDGE;
	comparison.interleaved = are_interleaved(before, after);
	compare_rows(&comparer);
	correct_families(&comparer);
	qsort_r(comparison.rows.items, comparison.rows.count,
	        sizeof *comparison.rows.items, compare_sizes, &comparison);

	const struct change *total = headline_change(&comparison);
	if (total->significant)
		comparison.verdict = change_amount(total) > 0 ? VERDICT_SLOWER
		                                              : VERDICT_FASTER;
	free(comparer.before);
	free(comparer.after);
	return comparison;
}

const struct compared_row *find_row(const struct comparison *comparison,
                                    enum row_kind kind, const char *name)
{
	FOR_EACH (row, &comparison->rows) {
		if (row->kind == kind && text_equal(row->name, name))
			return row;
	}
	return NULL;
}

const struct compared_row *find_culprit(const struct comparison *comparison,
                                        enum row_kind kind)
{
	enum metric metric = lead_metric(comparison, kind);
	double total = (double)change_amount(headline_change(comparison));
	const struct compared_row *culprit = NULL;
	double largest = 0, second = 0, sum = 0;

	FOR_EACH (row, &comparison->rows) {
		const struct change *change = &row->changes[metric];

		if (row->kind != kind || !change->measured || total == 0)
			continue;

		double share = (double)change_amount(change) / total;
		sum += share;
		second = MAX(second, MIN(share, largest));
		if (share > largest) {
			largest = share;
			culprit = row;
		}
	}
	/* Rows can run in parallel or cancel out, and so exceed the total. */
	return largest > CULPRIT_SHARE * MAX(sum, 1) && largest > 2 * second
	               ? culprit
	               : NULL;
}

struct rank_result test_row(const struct comparison *comparison,
                            const struct compared_row *row, enum metric metric,
                            double percent)
{
	int64_t *before =
		ALLOCATE(int64_t, comparison->before.metrics->runs.count);
	int64_t *after =
		ALLOCATE(int64_t, comparison->after.metrics->runs.count);

	gather(&comparison->before, row->before, metric, before);
	gather(&comparison->after, row->after, metric, after);
	for (size_t run = 0; run < comparison->before.runs; run++) {
		double added = (double)before[run] * percent / 100;

		if (before[run] > 0)
			before[run] = measure_add(
				before[run],
				(int64_t)MIN(added, (double)MEASURE_LIMIT));
	}

	struct rank_result result =
		test_values(comparison, before, after, true);
	free(before);
	free(after);
	return result;
}

bool is_delayed(const struct compared_side *side)
{
	return is_long_delay(side->delay_ns,
	                     side->delay_ns + side->undelayed_ns);
}
