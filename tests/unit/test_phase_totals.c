#include "analysis/totals/phase_totals.h"
#include "model/nesting.h"
#include "unit/unit.h"

/* Phases of a few units, or of none, that lie in one another by chance. */
static struct run *random_run(uint64_t *seed)
{
	struct run *run = run_new("random");

	VECTOR_PUSH(&run->threads, (struct thread){ NONE, 1, "main", UNKNOWN });
	for (uint64_t left = random_below(seed, 60); left > 0; left--) {
		struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);
		unsigned unit = (unsigned)random_below(seed, 12);

		phase->name = pool_intern(&run->strings, "work");
		phase->unit =
			unit ? pool_format(&run->strings, "%u", unit) : NULL;
		phase->thread = 0;
		phase->start_ns = (int64_t)random_below(seed, SECOND);
		phase->wall_ns = (int64_t)random_below(seed, SECOND / 2);
	}
	phases_nest(run);
	return run;
}

/* The definition, phase by phase. */
static struct phase_total total_of(const struct run *run, const char *unit)
{
	struct phase_total total = blank_phase_total;

	FOR_EACH (phase, &run->phases) {
		uint32_t outer = phase->parent;

		while (outer != NONE && run->phases.items[outer].unit != unit)
			outer = run->phases.items[outer].parent;
		if (phase->unit == unit)
			phase_total_add(&total, phase, outer != NONE);
	}
	return total;
}

static void totals_by_unit_count_nothing_twice(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 300; round++) {
		struct run *run = random_run(&seed);
		struct phase_totals all = phase_totals_by_unit(run);

		FOR_EACH (a, &all.rows) {
			struct phase_total b = total_of(run, a->name);

			assert_true(a == all.rows.items ||
			            a[-1].total_ns >= a->total_ns);
			assert_int_equal(a->count, b.count);
			assert_int_equal(a->total_ns, b.total_ns);
			assert_int_equal(a->self_ns, b.self_ns);
		}
		VECTOR_RELEASE(&all.rows);
		run_free(run);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(totals_by_unit_count_nothing_twice),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
