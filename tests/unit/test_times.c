/* Self, weighted and total times, against counting tick by tick. */

#include "unit/unit.h"

#include "analysis/totals/totals.h"
#include "model/chain.h"
#include "unit/sketch.h"

#include <math.h>

enum {
	PROCESSES = 24,
	TICKS = 200,
	TICK = 1000,
	ROUNDS = 200,
};

/* Has chains, forks, orphans, several roots, and processes that take no time.
 */
static struct run *random_run(uint64_t seed)
{
	static const char *const tools[] = { "a", "b", "c" };
	struct run *run = sketch_start();
	bool replaced[PROCESSES] = { 0 };

	for (uint32_t id = 0; id < PROCESSES; id++) {
		struct process process = blank_process;
		uint32_t parent = (uint32_t)random_below(&seed, id + 1);

		process.start_ns = TICK * (int64_t)random_below(&seed, 40);
		if (parent < id) {
			const struct process *above = run_process(run, parent);
			uint64_t ticks =
				(uint64_t)process_wall_ns(above) / TICK;

			process.parent = parent;
			process.in_place = !replaced[parent] &&
			                   random_below(&seed, 4) == 0;
			process.forked = !process.in_place &&
			                 random_below(&seed, 4) == 0;
			replaced[parent] |= process.in_place;
			process.start_ns = above->end_ns;
			if (!process.in_place)
				process.start_ns -=
					TICK *
					(int64_t)random_below(&seed, ticks + 1);
		}
		process.end_ns = process.start_ns +
		                 TICK * (int64_t)random_below(&seed, 30);
		process.end_ns = MIN(process.end_ns, (int64_t)TICKS * TICK);
		process.tool = pool_intern(
			&run->strings,
			tools[random_below(&seed, COUNT_OF(tools))]);
		VECTOR_PUSH(&run->processes, process);
	}
	run_link_processes(run);
	return run;
}

static bool runs_at(const struct process *process, int64_t ns)
{
	return process->start_ns <= ns && ns < process->end_ns;
}

static bool works_at(const struct run *run, const struct process *process,
                     int64_t ns)
{
	FOR_EACH (other, &run->processes) {
		if (runs_at(other, ns) &&
		    chain_head(run, other)->parent == process_id(run, process))
			return false;
	}
	return runs_at(process, ns);
}

struct count {
	int64_t self_ns[PROCESSES];
	int64_t alone_ns[PROCESSES];
	double weighted_ns[PROCESSES];
	int64_t busy_ns;
};

static void count_tick(struct count *count, const struct run *run, int64_t ns)
{
	bool works[PROCESSES], any_runs = false;
	int workers = 0;

	for (uint32_t id = 0; id < PROCESSES; id++) {
		works[id] = works_at(run, run_process(run, id), ns);
		workers += works[id];
		any_runs |= runs_at(run_process(run, id), ns);
	}
	count->busy_ns += any_runs ? TICK : 0;
	for (uint32_t id = 0; id < PROCESSES; id++) {
		if (!works[id])
			continue;
		count->self_ns[id] += TICK;
		count->alone_ns[id] += workers == 1 ? TICK : 0;
		count->weighted_ns[id] += (double)TICK / workers;
	}
}

static void each_process_has_the_times_that_counting_gives(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < ROUNDS; round++) {
		struct run *run = random_run(round << 16);
		struct times times = times_measure(run);
		struct count count = { 0 };

		for (int64_t tick = 0; tick < TICKS; tick++)
			count_tick(&count, run, tick * TICK);
		assert_int_equal(times.busy_ns, count.busy_ns);
		for (uint32_t id = 0; id < PROCESSES; id++) {
			assert_int_equal(times.of[id].self_ns,
			                 count.self_ns[id]);
			assert_int_equal(times.of[id].alone_ns,
			                 count.alone_ns[id]);
			assert_true(fabs((double)times.of[id].weighted_ns -
			                 count.weighted_ns[id]) < PROCESSES);
		}
		times_release(&times);
		run_free(run);
	}
}

static bool is_inside_its_like(const struct run *run,
                               const struct process *process, int64_t ns)
{
	for (const struct process *above = run_process(run, process->parent);
	     above; above = run_process(run, above->parent)) {
		if (above->tool == process->tool && runs_at(above, ns))
			return true;
	}
	return false;
}

static void check_total(const struct run *run, const struct total *total)
{
	int64_t wall_ns = 0, count = 0;

	FOR_EACH (process, &run->processes) {
		if (process->tool != total->name)
			continue;
		count += !process->forked;
		for (int64_t ns = process->start_ns; ns < process->end_ns;
		     ns += TICK)
			wall_ns +=
				is_inside_its_like(run, process, ns) ? 0 : TICK;
	}
	assert_int_equal(total->count, count);
	assert_int_equal(total->wall_ns, wall_ns);
	assert_false(known(total->cpu_ns));
}

static void a_tool_inside_itself_counts_once(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < ROUNDS; round++) {
		struct run *run = random_run(round << 16);
		struct times times = times_measure(run);
		struct totals totals = totals_by(run, &times, BY_TOOL);

		assert_true(totals.list.count > 0);
		FOR_EACH (total, &totals.list)
			check_total(run, total);
		VECTOR_RELEASE(&totals.list);
		times_release(&times);
		run_free(run);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			each_process_has_the_times_that_counting_gives),
		cmocka_unit_test(a_tool_inside_itself_counts_once),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
