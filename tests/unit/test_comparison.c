#include "unit/unit.h"

#include "analysis/diff/gate.h"
#include "base/text.h"
#include "unit/made_up_phases.h"

#include <math.h>
#include <stdio.h>

static void spreads_skip_the_unknown(void **state)
{
	struct spread odd = spread_of((int64_t[]){ 9, UNKNOWN, 1, 4 }, 4);
	struct spread even = spread_of((int64_t[]){ 10, 2, 4, 100 }, 4);

	(void)state;
	assert_int_equal(odd.count, 3);
	assert_int_equal(odd.median, 4);
	assert_int_equal(odd.half_range, 4);
	assert_int_equal(even.median, 7);
	assert_false(known(spread_of(NULL, 0).median));
}

/* With no change, each way to deal the values to the sides is as likely. */
static double false_alarm_rate(const int64_t *values, int count, int chosen)
{
	int alarms = 0, deals = 0;

	for (unsigned deal = 0; deal < 1U << count; deal++) {
		int64_t sides[2][16];
		size_t sizes[2] = { 0 };

		if (__builtin_popcount(deal) != chosen)
			continue;
		for (int i = 0; i < count; i++)
			sides[deal >> i & 1][sizes[deal >> i & 1]++] =
				values[i];
		alarms += rank_test(sides[0], sizes[0], sides[1], sizes[1]).p <=
		          SIGNIFICANCE_LEVEL;
		deals++;
	}
	return (double)alarms / deals;
}

static void the_test_keeps_its_level(void **state)
{
	const int64_t distinct[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };
	const int64_t tied[] = { 1, 1, 1, 2, 2, 3, 3, 3, 3, 9, 9, 9 };

	(void)state;
	for (int chosen = 4; chosen <= 6; chosen++) {
		double rate = false_alarm_rate(distinct, 12, chosen);
		assert_true(rate > 0.04 && rate <= SIGNIFICANCE_LEVEL);
		assert_true(false_alarm_rate(tied, 12, chosen) <=
		            SIGNIFICANCE_LEVEL);
	}
}

static void sides_that_do_not_touch_have_the_least_p(void **state)
{
	int64_t values[60];

	(void)state;
	for (int i = 0; i < 60; i++)
		values[i] = i;
	assert_true(fabs(rank_test(values, 7, values + 7, 7).p - 2.0 / 3432) <
	            1e-12);
	assert_int_equal(rank_test(values + 7, 7, values, 7).direction, -1);
	assert_true(rank_test(values, 30, values + 30, 30).p < 1e-8);
	assert_true(rank_test(values, 30, values, 30).p > 0.99);
}

enum {
	RUNS = 7,
	UNITS = 200,
};

struct build {
	const char *dir;
	int first_unit; /* and so on to UNITS */
	int slow_unit;  /* or -1 */
	int percent;    /* by which all are slower */
};

/* Each unit takes about a millisecond, give or take 5%. */
static void record(struct metrics_table *metrics, struct build build,
                   uint64_t *seed)
{
	for (int number = 0; number < RUNS; number++) {
		struct run *run = run_new("made up");

		run->wall_ns = 0;
		for (int unit = build.first_unit; unit < UNITS; unit++) {
			int64_t wall_ns =
				(9500 + (int64_t)random_below(seed, 1000)) *
				(100 + build.percent +
			         50 * (unit == build.slow_unit));
			const char *name =
				pool_format(&run->strings, "%s/part%d/%d.c",
			                    build.dir, unit % 2, unit / 2);

			add_job(run, NONE, "cc1", name, run->wall_ns,
			        run->wall_ns + wall_ns);
			run->wall_ns += wall_ns;
		}
		metrics_add(metrics, run);
		run_free(run);
	}
}

static const struct gate gate = { .limit = 5 };

struct outcome {
	enum diff_verdict verdict;
	bool regression; /* by 5% */
	int significant_units, vanished_units, new_units;
	char first_unit[64];
};

static struct outcome compare(struct build first, struct build second,
                              uint64_t seed)
{
	struct metrics_table before = { 0 }, after = { 0 };

	record(&before, first, &seed);
	record(&after, second, &seed);

	struct comparison comparison =
		compare_metrics(&before, &after, false, SIGNIFICANCE_LEVEL);
	struct outcome outcome = { .verdict = comparison.verdict,
		                   .regression =
		                           is_regression(&comparison, &gate) };
	FOR_EACH (row, &comparison.rows) {
		if (row->kind != ROW_UNIT)
			continue;
		if (!*outcome.first_unit)
			snprintf(outcome.first_unit, sizeof outcome.first_unit,
			         "%s", row->name);
		outcome.significant_units +=
			row->changes[METRIC_WALL].significant;
		outcome.vanished_units += row->presence == PRESENT_BEFORE;
		outcome.new_units += row->presence == PRESENT_AFTER;
	}
	VECTOR_RELEASE(&comparison.rows);
	metrics_release(&before);
	metrics_release(&after);
	return outcome;
}

static const struct build plain = { "/a", 0, -1, 0 };

static void noise_in_many_units_is_no_change(void **state)
{
	int alarms = 0;

	(void)state;
	for (uint64_t round = 0; round < 10; round++)
		alarms += compare(plain, plain, round << 32).significant_units;
	assert_true(alarms <= 1);
}

static void one_slow_unit_stands_out_among_many(void **state)
{
	struct outcome outcome =
		compare(plain, (struct build){ "/b/c", 0, 7, 0 }, 0);

	(void)state;
	assert_string_equal(outcome.first_unit, "/b/c/part1/3.c");
	assert_int_equal(outcome.significant_units, 1);
	assert_int_equal(outcome.vanished_units + outcome.new_units, 0);
}

static void units_come_and_go(void **state)
{
	struct build fewer = { "/b", 3, -1, 0 };

	(void)state;
	assert_int_equal(compare(plain, fewer, 0).vanished_units, 3);
	assert_int_equal(compare(fewer, plain, 0).new_units, 3);
}

static void the_gate_needs_both_size_and_certainty(void **state)
{
	struct outcome slight =
		compare(plain, (struct build){ "/a", 0, -1, 3 }, 0);
	struct outcome grave =
		compare(plain, (struct build){ "/a", 0, -1, 8 }, 0);
	struct outcome better =
		compare(plain, (struct build){ "/a", 0, -1, -8 }, 0);

	(void)state;
	assert_int_equal(slight.verdict, VERDICT_SLOWER);
	assert_false(slight.regression);
	assert_true(grave.regression);
	assert_int_equal(better.verdict, VERDICT_FASTER);
	assert_false(better.regression);
}

static bool gate_closes_on(const int64_t *first, const int64_t *second,
                           bool interleaved)
{
	struct metrics_table sides[2] = { 0 };

	for (int i = 0; i < 2 * RUNS; i++) {
		struct run *run = run_new("made up");

		run->wall_ns = i < RUNS ? first[i] : second[i - RUNS];
		run->unix_ns = interleaved ? i % RUNS * 2 + i / RUNS : i;
		metrics_add(&sides[i / RUNS], run);
		run_free(run);
	}

	struct comparison comparison = compare_metrics(
		&sides[0], &sides[1], false, SIGNIFICANCE_LEVEL);
	bool closes = is_regression(&comparison, &gate);
	VECTOR_RELEASE(&comparison.rows);
	metrics_release(&sides[0]);
	metrics_release(&sides[1]);
	return closes;
}

static bool gate_closes(const int64_t *first, const int64_t *second)
{
	return gate_closes_on(first, second, false);
}

static void the_gate_sees_through_noise(void **state)
{
	(void)state;
	assert_true(
		gate_closes((int64_t[]){ 100, 101, 99, 300, 102, 98, 103 },
	                    (int64_t[]){ 120, 121, 119, 125, 122, 118, 123 }));
	assert_false(
		gate_closes((int64_t[]){ 100, 150, 90, 130, 110, 95, 140 },
	                    (int64_t[]){ 135, 92, 145, 105, 125, 155, 98 }));
}

static void the_gate_allows_for_drift(void **state)
{
	const int64_t before[] = { 100, 101, 99, 97, 102, 98, 103 };

	(void)state;
	assert_false(gate_closes(
		before, (int64_t[]){ 104, 105, 106, 107, 104, 108, 106 }));
	assert_true(gate_closes(
		before, (int64_t[]){ 109, 110, 111, 112, 109, 113, 111 }));
}

static void drift_cancels_between_interleaved_sides(void **state)
{
	const int64_t before[] = { 100, 110, 125, 140, 150, 130, 105 };
	const int64_t slower[] = { 111, 120, 139, 153, 166, 142, 116 };
	const int64_t same[] = { 104, 108, 135, 137, 156, 125, 110 };

	(void)state;
	assert_false(gate_closes_on(before, slower, false));
	assert_true(gate_closes_on(before, slower, true));
	assert_false(gate_closes_on(before, same, true));
}

static void the_paired_test_keeps_its_level(void **state)
{
	const int64_t pairs[2][RUNS] = { { 10, 20, 30, 40, 50, 60, 70 },
		                         { 11, 23, 31, 49, 57, 65, 98 } };
	int alarms = 0;

	(void)state;
	for (unsigned swaps = 0; swaps < 1U << RUNS; swaps++) {
		int64_t before[RUNS], after[RUNS];

		for (int i = 0; i < RUNS; i++) {
			before[i] = pairs[swaps >> i & 1][i];
			after[i] = pairs[~swaps >> i & 1][i];
		}
		alarms += paired_test(before, after, RUNS).p <=
		          SIGNIFICANCE_LEVEL;
	}
	/* The most of 128 that is even and within 5%. */
	assert_int_equal(alarms, 6);
	assert_true(paired_test(pairs[0], pairs[0], RUNS).p == 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(spreads_skip_the_unknown),
		cmocka_unit_test(the_test_keeps_its_level),
		cmocka_unit_test(sides_that_do_not_touch_have_the_least_p),
		cmocka_unit_test(noise_in_many_units_is_no_change),
		cmocka_unit_test(one_slow_unit_stands_out_among_many),
		cmocka_unit_test(units_come_and_go),
		cmocka_unit_test(the_gate_needs_both_size_and_certainty),
		cmocka_unit_test(the_gate_sees_through_noise),
		cmocka_unit_test(the_gate_allows_for_drift),
		cmocka_unit_test(drift_cancels_between_interleaved_sides),
		cmocka_unit_test(the_paired_test_keeps_its_level),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
