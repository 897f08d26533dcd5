/* The error rates of compare's gate, on a simulated machine that is noisy. */

#include "unit/unit.h"

#include "analysis/diff/sides.h"

#include <math.h>

enum {
	TRIALS = 400
};

struct noisy_machine {
	unsigned short seed[3];
	double jitter; /* of one run: the deviation of its logarithm */
	double drift;  /* the logarithm of the machine's slowness */
	int64_t now_ns;
};

static double uniform(struct noisy_machine *machine)
{
	return 1 - erand48(machine->seed);
}

static double normal(struct noisy_machine *machine)
{
	double radius = sqrt(-2 * log(uniform(machine)));

	return radius * cos(2 * M_PI * uniform(machine));
}

/* The speed wanders by about 25%, and one run in ten stalls, by a Pareto
 * factor. */
static void run_once(struct noisy_machine *machine, struct side *side,
                     double seconds)
{
	struct run *run = run_new("made up");

	machine->drift = 0.95 * machine->drift + 0.08 * normal(machine);
	seconds *= exp(machine->drift + machine->jitter * normal(machine));
	if (uniform(machine) < 0.1)
		seconds /= sqrt(uniform(machine));
	run->unix_ns = machine->now_ns;
	run->wall_ns = (int64_t)(seconds * SECOND);
	machine->now_ns += run->wall_ns;
	metrics_add(&side->metrics, run);
	run_free(run);
}

struct rates {
	double alarms;   /* of the gate */
	double verdicts; /* other than `same`, for the last side */
	double rounds;
};

/* Only the last side is slower. */
static struct rates simulate(size_t count, double slowdown, double jitter)
{
	const struct gate gate = { .limit = 5 };
	struct noisy_machine machine = { .seed = { 1, 2, 3 },
		                         .jitter = jitter };
	struct rates rates = { 0 };

	for (int trial = 0; trial < TRIALS; trial++) {
		struct sides sides = { 0 };

		for (size_t i = 0; i < count; i++)
			sides_add(&sides, "side");
		for (int round = 1; round <= MOST_ROUNDS; round++) {
			FOR_EACH (side, &sides.list)
				run_once(&machine, side,
				         side == VECTOR_LAST(&sides.list)
				                 ? 1 + slowdown
				                 : 1);
			rates.rounds += 1.0 / TRIALS;
			if (round % ROUNDS_PER_LOOK)
				continue;
			sides_compare(&sides, true, LEVEL_PER_LOOK);
			if (sides_are_settled(&sides, &gate))
				break;
		}
		rates.alarms +=
			sides_have_regression(&sides, &gate) / (double)TRIALS;
		rates.verdicts +=
			(VECTOR_LAST(&sides.list)->comparison.verdict !=
		         VERDICT_SAME) /
			(double)TRIALS;
		sides_release(&sides);
	}
	print_message("%zu sides, %.0f%% slower, jitter %.0f%%: alarms %.1f%%, "
	              "verdicts %.1f%%, %.1f rounds\n",
	              count, 100 * slowdown, 100 * jitter, 100 * rates.alarms,
	              100 * rates.verdicts, rates.rounds);
	return rates;
}

static void more_rounds_bring_no_more_false_alarms(void **state)
{
	(void)state;
	assert_true(simulate(2, 0, 0.03).alarms <= 0.05);
	assert_true(simulate(2, 0, 0.15).verdicts <= 0.05);
	assert_true(simulate(4, 0, 0.15).alarms <= 0.05);
}

static void a_fifth_slower_is_caught(void **state)
{
	(void)state;
	assert_true(simulate(2, 0.2, 0.03).alarms >= 0.95);
	assert_true(simulate(2, 0.2, 0.15).alarms >= 0.95);
}

static void a_plain_result_takes_few_rounds(void **state)
{
	(void)state;
	assert_true(simulate(2, 1, 0.03).rounds < 2 * ROUNDS_PER_LOOK);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(more_rounds_bring_no_more_false_alarms),
		cmocka_unit_test(a_fifth_slower_is_caught),
		cmocka_unit_test(a_plain_result_takes_few_rounds),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
