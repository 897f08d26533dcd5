#include "unit/unit.h"

#include "base/text.h"
#include "model/classify/temporary.h"
#include "unit/made_up_phases.h"

#include <stdio.h>

static void assert_located(const struct aggregate *aggregate, uint64_t interval,
                           const char *expected)
{
	struct buffer location = { 0 };

	interval_locate(&location, &aggregate->intervals, (uint32_t)interval,
	                "");
	assert_string_equal(location.data, expected);
	buffer_release(&location);
}

static const struct extreme *widest(const struct aggregate *aggregate)
{
	return aggregate->rankings[LARGEST_RANGES].list.items;
}

enum {
	THREADS = 3,
	MOST_CUTS = 40,
	MOST_RUNS = 6,
	TOP = 4,
};

/* A thread's starts and ends in order, with the time between them by run. */
struct script {
	int count;
	struct cut {
		bool starts;
		char name[8];
		char around[24]; /* what is open after the cut */
		int64_t since[MOST_RUNS];
	} cuts[MOST_CUTS];
};

static void write_script(struct script *script, int thread, uint64_t *seed)
{
	const struct cut *open[MOST_CUTS];
	int depth = 0, starts = 1 + (int)random_below(seed, MOST_CUTS / 2);
	uint64_t variety =
		1 + random_below(seed, 2) * 1000 + random_below(seed, 5);

	for (script->count = 0; starts > 0 || depth > 0; script->count++) {
		struct cut *cut = &script->cuts[script->count];

		cut->starts = starts > 0 && (!depth || random_below(seed, 2));
		if (cut->starts) {
			snprintf(cut->name, sizeof cut->name, "%c%c",
			         'a' + (int)random_below(seed, 3),
			         script->count ? 'x' : 'A' + thread);
			open[depth++] = cut;
			starts--;
		} else {
			memcpy(cut->name, open[--depth]->name,
			       sizeof cut->name);
		}
		snprintf(cut->around, sizeof cut->around, "thread %d",
		         thread + 1);
		if (depth > 0)
			memcpy(cut->around, open[depth - 1]->name,
			       sizeof cut->name);
		for (int run = 0; run < MOST_RUNS; run++)
			cut->since[run] =
				1 + (int64_t)random_below(seed, variety);
	}
}

/* Later runs have other thread ids, and their threads start in any order. */
static struct run *perform(const struct script *scripts, int number,
                           uint64_t *seed)
{
	struct run *run = run_new("made up");

	for (int t = 0; t < THREADS; t++) {
		const struct script *script = &scripts[(t + number) % THREADS];
		uint32_t thread = add_thread(run, NONE, t + 1 + 10 * number);
		int64_t now = (int64_t)random_below(seed, 100),
			starts[MOST_CUTS] = { 0 };
		int depth = 0;

		for (int i = 0; i < script->count; i++) {
			const struct cut *cut = &script->cuts[i];

			now += cut->since[number];
			if (cut->starts)
				starts[depth++] = now;
			else if (depth > 0)
				add_phase(run, thread, cut->name,
				          starts[--depth], now);
		}
	}
	return run;
}

static int64_t value_of(const struct cut *cut, int runs, enum ranking ranking)
{
	int64_t min = INT64_MAX, max = 0;

	for (int run = 0; run < runs; run++) {
		min = MIN(min, cut->since[run]);
		max = MAX(max, cut->since[run]);
	}
	return ranking == SMALLEST_DURATIONS  ? min
	       : ranking == LARGEST_DURATIONS ? max
	                                      : max - min;
}

/* Of the interval that ends at `to`. */
static void locate(char *text, size_t size, const struct cut *to)
{
	const struct cut *from = to - 1;

	if (from->starts && !to->starts)
		snprintf(text, size, "%s", to->name);
	else if (from->starts)
		snprintf(text, size, "in %s, before %s", from->name, to->name);
	else if (!to->starts)
		snprintf(text, size, "in %s, after %s", to->name, from->name);
	else
		snprintf(text, size, "in %s, between %s and %s", from->around,
		         from->name, to->name);
}

struct finding {
	int64_t value;
	int occurrences;
	const struct cut *cut;
};

/* The most extreme value that is less so than `bar`, by looking at them all. */
static struct finding search(const struct script *scripts, int runs,
                             enum ranking ranking, int64_t bar)
{
	int sign = ranking == LARGEST_DURATIONS || ranking == LARGEST_RANGES
	                   ? -1
	                   : 1;
	struct finding best = { 0 };

	for (int t = 0; t < THREADS; t++) {
		for (int i = 1; i < scripts[t].count; i++) {
			const struct cut *cut = &scripts[t].cuts[i];
			int64_t value = value_of(cut, runs, ranking);

			if (known(bar) && sign * value <= sign * bar)
				continue;
			if (!best.cut || sign * value < sign * best.value)
				best = (struct finding){ value, 0, cut };
			best.occurrences += value == best.value;
		}
	}
	return best;
}

static void check_ranking(const struct aggregate *aggregate,
                          const struct script *scripts, int runs,
                          enum ranking ranking)
{
	const struct extremes *extremes = &aggregate->rankings[ranking];
	struct finding next = search(scripts, runs, ranking, UNKNOWN);
	char location[80];

	FOR_EACH (entry, &extremes->list) {
		assert_int_equal(entry->value, next.value);
		assert_int_equal(entry->occurrences, next.occurrences);
		if (next.occurrences == 1) {
			locate(location, sizeof location, next.cut);
			assert_located(aggregate, entry->source, location);
		}
		next = search(scripts, runs, ranking, next.value);
	}
	assert_true(extremes->list.count == TOP ||
	            (extremes->list.count < TOP && !next.cut));
}

static void rankings_agree_with_brute_force(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 300; round++) {
		uint64_t seed = round << 32;
		int runs = 1 + (int)random_below(&seed, MOST_RUNS);
		struct aggregate aggregate = { .top = TOP };
		struct script scripts[THREADS];
		size_t intervals = 0;

		for (int t = 0; t < THREADS; t++) {
			write_script(&scripts[t], t, &seed);
			intervals += (size_t)scripts[t].count - 1;
		}
		for (int number = 0; number < runs; number++)
			feed(&aggregate, perform(scripts, number, &seed));
		aggregate_finish(&aggregate);

		assert_int_equal(aggregate.matching.matched.count, intervals);
		assert_int_equal(aggregate.matching.unmatched, 0);
		for (enum ranking ranking = 0; ranking < RANKING_COUNT;
		     ranking++)
			check_ranking(&aggregate, scripts, runs, ranking);
		aggregate_release(&aggregate);
	}
}

static void extremes_count_across_batches(void **state)
{
	struct extremes extremes = { .limit = 2,
		                     .largest = true,
		                     .distinct = true };

	(void)state;
	for (int i = 0; i < 9000; i++)
		extremes_add(&extremes, i == 5000 ? 99 : i % 3, (uint64_t)i);
	extremes_settle(&extremes);
	assert_int_equal(extremes.list.count, 2);
	assert_int_equal(extremes.list.items[0].source, 5000);
	assert_int_equal(extremes.list.items[1].value, 2);
	assert_int_equal(extremes.list.items[1].occurrences, 2999);
	VECTOR_RELEASE(&extremes.list);
}

/* Each letter is a shell around a compiler, which takes 100 ns a letter. */
static struct run *parallel_build(const char *dir, const char *order, char slow)
{
	struct run *run = run_new("made up");
	uint32_t make = add_job(run, NONE, "make", NULL, 0, 10000);

	for (int i = 0; order[i]; i++) {
		int64_t end = i + 100 * (order[i] - 'a' + 1) +
		              5000 * (order[i] == slow);
		const char *unit =
			pool_format(&run->strings, "%s/%c.c", dir, order[i]);

		add_job(run, add_job(run, make, "sh", NULL, i, end), "cc1",
		        unit, i, end);
	}
	return run;
}

static void jobs_match_in_any_order_and_dir(void **state)
{
	struct aggregate aggregate = { .top = 10 };

	(void)state;
	feed(&aggregate, parallel_build("/one", "abcd", 0));
	feed(&aggregate, parallel_build("/other/place", "dcab", 0));
	feed(&aggregate, parallel_build("/one", "badc", 'b'));
	aggregate_finish(&aggregate);
	assert_int_equal(aggregate.matching.matched.count, 17);
	assert_int_equal(aggregate.matching.unmatched, 0);
	assert_int_equal(widest(&aggregate)->value, 5000);
	assert_located(&aggregate, widest(&aggregate)->source, "cc1(/one/b.c)");

	const struct outlier *outlier = aggregate.outliers.items;
	assert_located(&aggregate, outlier->interval, "cc1(/one/b.c)");
	assert_int_equal(outlier->run, 2);
	assert_int_equal(outlier->length, 5200);
	assert_int_equal(outlier->others.median, 200);
	aggregate_release(&aggregate);
}

static void an_extra_job_upsets_no_other(void **state)
{
	struct aggregate aggregate = { .top = 10 };

	(void)state;
	feed(&aggregate, parallel_build("src", "bcd", 0));
	feed(&aggregate, parallel_build("src", "cabd", 0));
	aggregate_finish(&aggregate);
	assert_int_equal(aggregate.matching.unmatched, 4);
	assert_int_equal(aggregate.matching.subtrees.count, 1);
	assert_int_equal(aggregate.matching.subtrees.items[0].intervals, 4);
	assert_true(widest(&aggregate)->value < 10);
	aggregate_release(&aggregate);
}

static void the_intervals_around_an_extra_phase_do_not_match(void **state)
{
	struct aggregate aggregate = { .top = 10 };

	(void)state;
	for (int number = 0; number < 2; number++) {
		struct run *run = run_new("made up");

		add_phase(run, add_thread(run, NONE, 1), "a", 10, 20);
		if (number == 1)
			add_phase(run, 0, "extra", 30, 40);
		add_phase(run, 0, "b", 50, 60);
		add_phase(run, 0, "x", 0, 100);
		feed(&aggregate, run);
	}
	aggregate_finish(&aggregate);
	assert_int_equal(aggregate.matching.matched.count, 4);
	assert_int_equal(aggregate.matching.unmatched, 4);
	assert_int_equal(widest(&aggregate)->value, 0);
	aggregate_release(&aggregate);
}

static void a_pool_may_share_out_its_work_differently(void **state)
{
	struct aggregate aggregate = { .top = 10 };
	const char *const jobs[] = { "a", "b", "c" };

	(void)state;
	for (int number = 0; number < 3; number++) {
		struct run *run = run_new("made up");

		add_thread(run, NONE, 1);
		add_thread(run, NONE, 2);
		for (int i = 0; i < 3; i++) {
			int job = (i + number) % 3;
			add_phase(run, (uint32_t)i % 2, jobs[job],
			          100 * (int64_t)i, 100 * (int64_t)i + job + 1);
		}
		feed(&aggregate, run);
	}
	aggregate_finish(&aggregate);
	assert_int_equal(aggregate.matching.matched.count, 3);
	assert_int_equal(aggregate.matching.unmatched, 0);
	assert_int_equal(widest(&aggregate)->value, 0);
	aggregate_release(&aggregate);
}

static bool are_alike(const char *a, const char *b)
{
	struct buffer first = { 0 }, second = { 0 };

	stable_name(&first, a);
	stable_name(&second, b);

	bool alike = text_equal(first.data, second.data);
	buffer_release(&first);
	buffer_release(&second);
	return alike;
}

static void names_lose_only_what_is_random(void **state)
{
	(void)state;
	assert_true(are_alike("/tmp/ccAb3dEf.s", "/scratch/ccZZ91xy.s"));
	assert_true(are_alike("/tmp/out.412.o", "/tmp/out.97.o"));
	assert_true(are_alike("t/demo-a1b2c3.o", "t/demo-00ffee.o"));
	assert_true(are_alike("tmp.Ab3dEf9Xq1", "tmp.0000aaaaBB"));
	assert_true(are_alike("x.1ba8404ce28d149d-cgu.0",
	                      "x.00ffee4ce28d1aaa-cgu.0"));
	assert_true(are_alike("1wpvv7qlzclv3mr5", "47luyf1dq9ttmk2y"));
	assert_true(are_alike("_ZN1f17h0123456789abcdefE",
	                      "_ZN1f17hfedcba9876543210E"));
	assert_true(are_alike("f<(lambda at /a/x.h:1)>",
	                      "f<(lambda at /b/x.h:1)>"));
	assert_false(are_alike("x.1ba8404ce28d149d-cgu.0",
	                       "x.1ba8404ce28d149d-cgu.1"));
	assert_false(are_alike("/tmp/build/file1.c", "/tmp/build/file2.c"));
	assert_false(are_alike("f<(lambda at /a/x.h:1)>",
	                       "g<(lambda at /a/x.h:1)>"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rankings_agree_with_brute_force),
		cmocka_unit_test(extremes_count_across_batches),
		cmocka_unit_test(jobs_match_in_any_order_and_dir),
		cmocka_unit_test(an_extra_job_upsets_no_other),
		cmocka_unit_test(
			the_intervals_around_an_extra_phase_do_not_match),
		cmocka_unit_test(a_pool_may_share_out_its_work_differently),
		cmocka_unit_test(names_lose_only_what_is_random),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
