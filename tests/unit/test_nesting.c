#include "unit/unit.h"

#include "analysis/totals/phase_totals.h"
#include "base/text.h"
#include "model/nesting.h"
#include "unit/made_up_phases.h"

#define US MICROSECOND

static int start_run(void **state)
{
	struct run *run = *state = run_new("made up");

	add_thread(run, NONE, 1);
	return 0;
}

static int end_run(void **state)
{
	run_free(*state);
	return 0;
}

static struct phase_total total_of(const struct run *run, const char *name)
{
	struct phase_totals totals = phase_totals_by_name(run);
	struct phase_total found = blank_phase_total;

	FOR_EACH (row, &totals.rows) {
		if (text_equal(row->name, name))
			found = *row;
	}
	VECTOR_RELEASE(&totals.rows);
	return found;
}

static void recursion_counts_once(void **state)
{
	struct run *run = *state;

	add_phase(run, 0, "visit", 20 * US, 30 * US);
	add_phase(run, 0, "between", 10 * US, 50 * US);
	add_phase(run, 0, "visit", 0, 100 * US);
	phases_nest(run);

	struct phase_total visit = total_of(run, "visit");
	assert_int_equal(visit.count, 2);
	assert_int_equal(visit.total_ns, 100 * US);
	assert_int_equal(visit.self_ns, 70 * US);
	assert_int_equal(phases_overall(run).total_ns, 100 * US);
}

static void rounding_does_not_undo_nesting(void **state)
{
	struct run *run = *state;
	uint32_t late = add_phase(run, 0, "late", 50 * US, 101 * US);
	uint32_t outer = add_phase(run, 0, "outer", 0, 100 * US);
	uint32_t next = add_phase(run, 0, "next", 100 * US, 101 * US);

	phases_nest(run);
	assert_int_equal(run->phases.items[late].parent, outer);
	assert_int_equal(run->phases.items[outer].self_ns, 50 * US);
	assert_int_not_equal(run->phases.items[next].parent, outer);
}

static void the_later_of_equal_phases_is_outer(void **state)
{
	struct run *run = *state;
	uint32_t inner = add_phase(run, 0, "inner", 0, 10);
	uint32_t outer = add_phase(run, 0, "outer", 0, 10);
	uint32_t told = add_phase(run, 0, "told", 20, 30);
	uint32_t below = add_phase(run, 0, "below", 20, 30);

	run->phases.items[below].parent = told;
	phases_nest(run);
	assert_int_equal(run->phases.items[inner].parent, outer);
	assert_int_equal(run->phases.items[below].parent, told);
	assert_int_equal(run->phases.items[told].parent, NONE);
}

static void sums_of_short_phases_count_once(void **state)
{
	struct run *run = *state;
	uint32_t outer = add_phase(run, 0, "outer", 0, 100);
	struct phase *sum;

	add_phase(run, 0, "short", UNKNOWN, 45);
	sum = VECTOR_LAST(&run->phases);
	sum->summed = run->traced = true;
	sum->count = 9;
	run->phases.items[outer].summed_ns = 30;
	phases_nest(run);
	assert_int_equal(total_of(run, "outer").self_ns, 70);
	assert_int_equal(total_of(run, "short").count, 9);
	assert_int_equal(phases_overall(run).total_ns, 115);
}

static void passes_that_overlap_have_no_total(void **state)
{
	struct run *run = *state;

	add_phase(run, NONE, "run_linker", UNKNOWN, 40);
	add_phase(run, NONE, "link", UNKNOWN, 50);
	FOR_EACH (phase, &run->phases)
		phase->overlaps = true;
	phases_nest(run);
	assert_int_equal(total_of(run, "link").total_ns, 50);
	assert_false(known(total_of(run, "link").self_ns));
	assert_false(known(phases_overall(run).total_ns));
}

static void crossing_phases_count_once(void **state)
{
	struct run *run = *state;

	add_phase(run, 0, "a", 0, 100 * US);
	add_phase(run, 0, "b", 50 * US, 200 * US);
	add_pause(run, NONE, 60 * US, 70 * US);
	phases_nest(run);
	assert_int_equal(total_of(run, "b").gc_ns, 10 * US);
	assert_int_equal(phases_overall(run).total_ns, 200 * US);
	assert_int_equal(phases_overall(run).gc_ns, 10 * US);
}

static void a_collection_on_several_cores_is_one(void **state)
{
	struct run *run = *state;
	uint32_t ghc = add_job(run, NONE, "ghc", NULL, 0, 1000);
	uint32_t other = add_job(run, NONE, "cc", NULL, 0, 1000);

	add_phase(run, add_thread(run, ghc, 7), "wait", 120, 500);
	add_phase(run, add_thread(run, other, 8), "elsewhere", 0, 500);
	add_pause(run, ghc, 110, 160);
	add_pause(run, ghc, 100, 150);
	add_pause(run, ghc, 600, 700);
	phases_nest(run);
	assert_int_equal(run->gc_pauses.count, 2);
	assert_int_equal(gc_total_ns(run), 160);
	assert_int_equal(total_of(run, "wait").gc_ns, 40);
	assert_false(known(total_of(run, "elsewhere").gc_ns));
}

static void two_sources_of_one_thread_interleave(void **state)
{
	struct run *run = *state;
	uint32_t rustc = add_job(run, NONE, "rustc", NULL, 0, 1000);
	uint32_t hooks = add_thread(run, rustc, 7);
	uint32_t inner = add_phase(run, hooks, "inner", 20, 30);

	add_phase(run, hooks, "outer", 0, 100);
	phases_nest(run);

	uint32_t pass =
		add_phase(run, add_thread(run, rustc, 7), "pass", 10, 50);
	phases_nest_merged(run);
	assert_int_equal(run->phases.items[inner].parent, pass);
	assert_int_equal(total_of(run, "outer").self_ns, 60);
	assert_int_equal(total_of(run, "pass").self_ns, 30);
	assert_int_equal(phases_overall(run).total_ns, 100);
}

static void skew_between_two_sources_does_not_undo_nesting(void **state)
{
	struct run *run = *state;

	for (int64_t skew = -50 * US; skew <= 50 * US; skew += 10 * US) {
		run->phases.count = 0;
		add_phase(run, 0, "first", skew + 2 * US, skew + 1000 * US);
		add_phase(run, 0, "profiled", skew + US, skew + 4999 * US);
		add_phase(run, 0, "hooked", 0, 5000 * US);
		VECTOR_LAST(&run->phases)->call = 1;
		phases_nest(run);
		assert_int_equal(run->phases.items[0].parent, 1);
		assert_int_equal(run->phases.items[1].parent, 2);
	}
}

static void depth_needs_no_stack(void **state)
{
	struct run *run = *state;
	int64_t depth = 200000;

	for (int64_t i = 0; i < depth; i++)
		add_phase(run, 0, "deep", i, 2 * depth - i);
	phases_nest(run);
	assert_int_equal(total_of(run, "deep").total_ns, 2 * depth);
	assert_int_equal(total_of(run, "deep").self_ns, 2 * depth);
}

enum {
	TICKS = 60,
	NAMES = 3,
};

/* What ran at each tick, counted one tick at a time. */
struct tally {
	int64_t total[NAMES], self[NAMES], gc[NAMES], any;
};

static const char *const names[NAMES] = { "a", "b", "c" };

static void play(struct run *run, uint64_t *seed, struct tally *tally)
{
	struct {
		int name, start;
	} stack[TICKS];
	int depth = 0;

	for (int tick = 0; tick < TICKS || depth > 0; tick++) {
		bool paused = tick == 0 || random_below(seed, 4) == 0;
		bool open[NAMES] = { false };

		while (depth > 0 && random_below(seed, 3) == 0) {
			depth--;
			add_phase(run, 0, names[stack[depth].name],
			          stack[depth].start, tick);
		}
		if (tick < TICKS && random_below(seed, 2) == 0) {
			stack[depth].name = (int)random_below(seed, NAMES);
			stack[depth++].start = tick;
		}
		if (paused)
			add_pause(run, NONE, tick, tick + 1);
		for (int i = 0; i < depth; i++)
			open[stack[i].name] = true;
		for (int name = 0; name < NAMES; name++) {
			tally->total[name] += open[name];
			tally->gc[name] += open[name] && paused;
		}
		if (depth > 0)
			tally->self[stack[depth - 1].name]++;
		tally->any += depth > 0;
	}
}

static void totals_agree_with_a_count_of_ticks(void **state)
{
	for (uint64_t round = 0; round < 300; round++) {
		struct run *run = *state;
		struct tally tally = { 0 };
		uint64_t seed = round << 32;

		run->phases.count = run->gc_pauses.count = 0;
		play(run, &seed, &tally);
		phases_nest(run);
		for (int name = 0; name < NAMES; name++) {
			struct phase_total total = total_of(run, names[name]);
			assert_int_equal(known_or(total.total_ns, 0),
			                 tally.total[name]);
			assert_int_equal(known_or(total.self_ns, 0),
			                 tally.self[name]);
			assert_int_equal(known_or(total.gc_ns, 0),
			                 tally.gc[name]);
		}
		assert_int_equal(phases_overall(run).total_ns, tally.any);
	}
}

#define WITH_RUN(test) cmocka_unit_test_setup_teardown(test, start_run, end_run)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_RUN(recursion_counts_once),
		WITH_RUN(rounding_does_not_undo_nesting),
		WITH_RUN(the_later_of_equal_phases_is_outer),
		WITH_RUN(sums_of_short_phases_count_once),
		WITH_RUN(passes_that_overlap_have_no_total),
		WITH_RUN(crossing_phases_count_once),
		WITH_RUN(a_collection_on_several_cores_is_one),
		WITH_RUN(two_sources_of_one_thread_interleave),
		WITH_RUN(skew_between_two_sources_does_not_undo_nesting),
		WITH_RUN(depth_needs_no_stack),
		WITH_RUN(totals_agree_with_a_count_of_ticks),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
