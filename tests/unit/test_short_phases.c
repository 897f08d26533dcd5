/* Runs that list different phases, because each leaves out its short calls. */

#include "unit/unit.h"

#include "unit/made_up_phases.h"

enum {
	CALLS = 30,
	RUNS = 4,
};

/* The first call holds all others. */
struct call {
	const char *name;
	int parent;
	int64_t start[RUNS], end[RUNS];
	unsigned hidden; /* a bit for each run that does not list it */
};

static void advance(int64_t *now, int64_t *into, uint64_t *seed)
{
	for (int run = 0; run < RUNS; run++)
		into[run] = now[run] += 1 + (int64_t)random_below(seed, 1000);
}

static void make_calls(struct call *calls, uint64_t *seed)
{
	int64_t now[RUNS] = { 0 };
	int open = -1;

	for (int i = 0; i < CALLS; i++) {
		for (; open > 0 && random_below(seed, 2);
		     open = calls[open].parent)
			advance(now, calls[open].end, seed);
		calls[i] = (struct call){ .name = random_below(seed, 2) ? "a"
			                                                : "b",
			                  .parent = open };
		if (i > 0)
			calls[i].hidden = calls[open].hidden;
		if (i > 0 && random_below(seed, 4) == 0)
			calls[i].hidden |=
				(unsigned)random_below(seed, 1U << RUNS);
		advance(now, calls[i].start, seed);
		open = i;
	}
	for (; open >= 0; open = calls[open].parent)
		advance(now, calls[open].end, seed);
}

/* With `evenly`, no run lists a call that any run hides. */
static struct aggregate aggregate_calls(const struct call *calls, bool evenly)
{
	struct aggregate aggregate = { .top = 2 * (size_t)CALLS };

	for (int number = 0; number < RUNS; number++) {
		struct run *run = run_new("made up");

		add_thread(run, NONE, 1);
		for (int i = 0; i < CALLS; i++) {
			const struct call *call = &calls[i];

			if (evenly ? call->hidden : call->hidden >> number & 1)
				continue;
			add_phase(run, 0, call->name, call->start[number],
			          call->end[number]);
			VECTOR_LAST(&run->phases)->thresholded = !evenly;
			VECTOR_LAST(&run->phases)->call = (uint32_t)i + 1;
		}
		feed(&aggregate, run);
	}
	aggregate_finish(&aggregate);
	return aggregate;
}

static void a_call_that_one_run_omits_is_merged_in_all(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 300; round++) {
		uint64_t seed = round << 32;
		struct call calls[CALLS];

		make_calls(calls, &seed);

		struct aggregate uneven = aggregate_calls(calls, false);
		struct aggregate even = aggregate_calls(calls, true);
		assert_int_equal(uneven.matching.unmatched, 0);
		assert_int_equal(uneven.matching.subtrees.count, 0);
		assert_int_equal(uneven.matching.matched.count,
		                 even.matching.matched.count);
		for (enum ranking ranking = 0; ranking < RANKING_COUNT;
		     ranking++) {
			const struct extreme *found =
				uneven.rankings[ranking].list.items;

			FOR_EACH (expected, &even.rankings[ranking].list)
				assert_int_equal(found++->value,
				                 expected->value);
		}
		aggregate_release(&uneven);
		aggregate_release(&even);
	}
}

/* LLVM's profiler does not number its calls. */
static void unnumbered_calls_pair_with_the_nearest(void **state)
{
	struct aggregate aggregate = { .top = 10 };

	(void)state;
	for (int number = 0; number < 2; number++) {
		struct run *run = run_new("made up");

		add_phase(run, add_thread(run, NONE, 1), "function", 0, 1000);
		add_phase(run, 0, "pass", 500, 600);
		add_phase(run, 0, number ? "pass" : "other", 100, 110);
		FOR_EACH (phase, &run->phases)
			phase->thresholded = true;
		feed(&aggregate, run);
	}
	aggregate_finish(&aggregate);
	assert_int_equal(aggregate.matching.matched.count, 3);
	assert_int_equal(aggregate.matching.unmatched, 0);
	assert_int_equal(aggregate.rankings[LARGEST_RANGES].list.items->value,
	                 0);
	aggregate_release(&aggregate);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_call_that_one_run_omits_is_merged_in_all),
		cmocka_unit_test(unnumbered_calls_pair_with_the_nearest),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
