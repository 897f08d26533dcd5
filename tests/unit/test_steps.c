/* Paths, peaks and predictions, against builds that a plain scheduler ran. */

#include "unit/unit.h"

#include "analysis/graph/critical_path.h"
#include "analysis/simulate/simulation.h"
#include "analysis/totals/activity.h"
#include "analysis/totals/memory_use.h"
#include "base/buffer.h"
#include "model/classify/file_key.h"
#include "unit/planned_build.h"
#include "unit/sketch.h"

enum {
	ROUNDS = 60,
};

static struct prediction predict(const struct run *run,
                                 struct conditions conditions,
                                 double link_speedup, int64_t memory_bytes)
{
	struct step_graph graph = step_graph_of(run);
	double speedups[ROLE_COUNT];

	for (size_t role = 0; role < ROLE_COUNT; role++)
		speedups[role] = role == ROLE_LINK ? link_speedup : 1;

	struct workload workload = workload_of(run, &graph, speedups);
	struct prediction prediction =
		memory_bytes
			? simulate_within(&workload, conditions, memory_bytes)
			: simulate(&workload, conditions);
	workload_release(&workload);
	step_graph_release(&graph);
	return prediction;
}

static int64_t predicted_ns(const struct run *run, uint32_t jobs, int cores)
{
	return predict(run, (struct conditions){ jobs, .cores = cores }, 1, 0)
	        .wall_ns;
}

static void assert_near(int64_t value, int64_t truth, int64_t per_mille)
{
	assert_in_range(value, truth - truth * per_mille / 1000,
	                truth + truth * per_mille / 1000);
}

/* With a slot for each step, a build lasts as long as its critical path. */
static void assert_true_path(const struct plan *plan, const struct run *run)
{
	struct step_graph graph = step_graph_of(run);
	struct critical_path path = critical_path_of(run, &graph);
	int64_t wall_ns = 0;
	int before = -1;

	FOR_EACH (step, &path.steps) {
		int id = run_process(run, step->process)->pid;

		assert_true(before < 0 || plan->needs[id] >> before & 1);
		wall_ns += step->wall_ns;
		before = id;
	}
	assert_int_equal(wall_ns, schedule_of(plan, STEPS).wall_ns);
	assert_int_equal(path.wall_ns, wall_ns);
	critical_path_release(&path);
	step_graph_release(&graph);
}

static void named_files_give_the_true_path(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);

		for (int jobs = 1; jobs <= 8; jobs *= 2) {
			struct run *run = run_of(&plan, jobs, true);

			assert_true_path(&plan, run);
			run_free(run);
		}
	}
}

static void waits_give_the_true_path_if_slots_were_free(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);
		struct run *run = run_of(&plan, STEPS, false);

		assert_true_path(&plan, run);
		run_free(run);
	}
}

static void the_peak_has_its_holders(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);
		struct schedule ran = schedule_of(&plan, 4);
		struct run *run = run_of(&plan, 4, true);
		struct memory_use use = memory_use_of(run);
		int64_t larger = INT64_MAX;
		uint32_t holders = 0;

		FOR_EACH (holder, &use.holders.list) {
			int id = run_process(run, holder->process)->pid;

			assert_int_equal(holder->bytes, plan.bytes[id]);
			assert_true(holder->bytes <= larger);
			larger = holder->bytes;
			holders |= 1U << id;
		}
		assert_int_equal(use.peak_bytes, ran.peak_bytes);
		assert_int_equal(holders, ran.at_peak);
		VECTOR_RELEASE(&use.holders.list);
		run_free(run);
	}
}

static void one_job_predicts_any_number_and_a_faster_link(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);
		struct run *run = run_of(&plan, 1, true);

		plan.wall_ns[STEPS - 1] /= 4;
		for (uint32_t jobs = 1; jobs <= 8; jobs *= 2) {
			struct schedule ran = schedule_of(&plan, (int)jobs);
			struct prediction prediction = predict(
				run, (struct conditions){ jobs, .cores = 2 }, 4,
				0);

			assert_near(prediction.wall_ns, ran.wall_ns, 1);
			assert_int_equal(prediction.peak_bytes, ran.peak_bytes);
		}
		run_free(run);
	}
}

/* The trace no longer shows the order in which the tool would take them. */
static void many_jobs_predict_fewer(void **state)
{
	int64_t errors_ns = 0, truths_ns = 0;

	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);
		struct run *run = run_of(&plan, 8, true);
		int64_t truth_ns = schedule_of(&plan, 2).wall_ns;

		assert_near(predicted_ns(run, 0, 2), run->wall_ns, 1);
		assert_near(predicted_ns(run, 1, 2),
		            schedule_of(&plan, 1).wall_ns, 1);
		errors_ns += llabs(predicted_ns(run, 2, 2) - truth_ns);
		truths_ns += truth_ns;
		run_free(run);
	}
	assert_true(errors_ns < truths_ns / 40);
}

static void a_chain_that_was_started_first_stays_first(void **state)
{
	struct plan plan = { .needs = { 0, 1, 2, 4, 8, 16 } };

	(void)state;
	for (int i = 0; i < STEPS; i++)
		plan.wall_ns[i] = (i < 6 ? 3 * SECOND : SECOND) + i;
	plan.needs[STEPS - 1] = (1U << (STEPS - 1)) - 1;

	struct run *run = run_of(&plan, 8, true);
	assert_near(predicted_ns(run, 2, 2), schedule_of(&plan, 2).wall_ns, 1);
	run_free(run);
}

static void one_job_more_than_fits_does_not(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < ROUNDS; seed++) {
		struct plan plan = random_plan(seed);
		struct run *run = run_of(&plan, 1, true);
		int64_t bytes = schedule_of(&plan, 3).peak_bytes;
		struct prediction best =
			predict(run, (struct conditions){ 0 }, 1, bytes);

		assert_true(schedule_of(&plan, (int)best.jobs).peak_bytes <=
		            bytes);
		assert_true(schedule_of(&plan, (int)best.jobs + 1).peak_bytes >
		            bytes);
		run_free(run);
	}
}

/* Eight steps of one second's computing, `jobs` at a time on two cores. */
static struct run *burning_run(int jobs)
{
	struct run *run = sketch_start();
	int64_t each_ns = MAX(jobs / 2, 1) * SECOND;

	run->cores = 2;
	add_timed(run, "make", 0, 8 / jobs * each_ns);
	for (int i = 0; i < 8; i++)
		add_timed(run, " work", i / jobs * each_ns, each_ns)->cpu_ns =
			SECOND;
	return sketch_finish(run, NULL);
}

static void computing_is_bound_by_the_cores(void **state)
{
	(void)state;
	for (int jobs = 1; jobs <= 8; jobs *= 2) {
		struct run *run = burning_run(jobs);
		struct activity whole;

		assert_near(predicted_ns(run, 1, 2), 8 * SECOND, 10);
		assert_near(predicted_ns(run, 2, 2), 4 * SECOND, 10);
		assert_near(predicted_ns(run, 8, 2), 4 * SECOND, 10);
		assert_near(predicted_ns(run, 8, 16), SECOND, 10);

		activity_over_time(run, &whole, 1);
		assert_float_equal(whole.cores, MIN(jobs, 2), 0.001);
		assert_float_equal(whole.running, jobs, 0.001);
		run_free(run);
	}
}

/*
 * Steps of 1 to 8 seconds' computing start together on two cores, so each has
 * a larger share as the others end. Two more sleep for 3 s.
 */
static void cpu_waits_are_found_as_contention_falls(void **state)
{
	struct run *run = sketch_start();
	int64_t end_ns = 0;

	(void)state;
	run->cores = 2;
	add_timed(run, "make", 0, 37 * SECOND / 2);
	for (int left = 8; left > 0; left--) {
		end_ns += MAX(left, 2) * SECOND / 2;
		add_timed(run, " work", 0, end_ns)->cpu_ns =
			(9 - left) * SECOND;
	}
	for (int i = 0; i < 2; i++)
		add_timed(run, " sleep", 0, 3 * SECOND)->cpu_ns = 0;
	sketch_finish(run, NULL);

	assert_near(predicted_ns(run, 1, 2), 42 * SECOND, 30);
	run_free(run);
}

/* Four seconds each: b needs the metadata of a, which takes it one. */
static void crates_overlap_and_use_idle_slots(void **state)
{
	struct run *run = sketch_start();
	double speedups[ROLE_COUNT];

	(void)state;
	for (size_t role = 0; role < ROLE_COUNT; role++)
		speedups[role] = 1;
	add_timed(run, "cargo build -j1", 0, 8 * SECOND);
	add_timed(run, " rustc a.rs --crate-type lib", 0, 4 * SECOND);
	add_timed(run, " rustc b.rs --crate-type lib --extern a=liba.rmeta",
	          4 * SECOND, 4 * SECOND);
	sketch_finish(run, NULL);

	for (int threads = 1; threads <= 2; threads++) {
		run->hints.count = 0;
		for (uint32_t crate = 1; crate <= 2; crate++)
			VECTOR_PUSH(&run->hints,
			            (struct hint){ crate, (float)threads, NULL,
			                           SECOND });

		struct step_graph graph = step_graph_of(run);
		struct workload workload = workload_of(run, &graph, speedups);
		int64_t wide_ns = simulate(&workload,
		                           (struct conditions){ 8, .cores = 0 })
		                          .wall_ns;

		assert_near(simulate(&workload,
		                     (struct conditions){ 1, .cores = 0 })
		                    .wall_ns,
		            8 * SECOND, 1);
		if (threads == 1)
			assert_near(wide_ns, 5 * SECOND, 1);
		else
			assert_in_range(wide_ns, 7 * SECOND / 2, 4 * SECOND);
		workload_release(&workload);
		step_graph_release(&graph);
	}
	run_free(run);
}

/* Any tree: with orphans, chains, several roots and steps that take no time. */
static struct run *tangled_run(uint64_t seed)
{
	static const char *const commands[] = {
		"make -j3",
		"make",
		"ninja",
		"cargo",
		"sh -c a>b",
		"ld -o a b",
		"cp a b",
		"cc -c a.c",
		"work a b",
		"touch a.h",
		"xargs -P2",
		"rustc a.rs --crate-type lib --extern a=liba.rmeta",
	};
	struct run *run = sketch_start();
	struct buffer line = { 0 };
	int64_t starts_ns[STEPS + 2] = { 0 };

	seed <<= 20;
	run->cores = 2;
	for (int i = 0, depth = 0; i < STEPS; i++) {
		int64_t *start_ns = &starts_ns[depth];

		*start_ns += (int64_t)random_below(&seed, 4) * 50 * MILLISECOND;
		start_ns[1] = *start_ns;
		buffer_truncate(&line, 0);
		buffer_format(
			&line, "%*s%s", depth, "",
			commands[random_below(&seed, COUNT_OF(commands))]);

		struct process *process = add_timed(
			run, line.data, *start_ns,
			(int64_t)random_below(&seed, 8) * 50 * MILLISECOND);
		process->cpu_ns = (int64_t)random_below(&seed, SECOND / 2);
		process->max_rss_bytes = MB;
		depth = depth + 1 -
		        (int)random_below(&seed, (uint64_t)MIN(depth + 2, 3));
	}
	buffer_release(&line);
	return sketch_finish(run, NULL);
}

static void any_tree_gives_an_ordered_graph(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < 10 * (uint64_t)ROUNDS; seed++) {
		struct run *run = tangled_run(seed);
		struct step_graph graph = step_graph_of(run);
		struct critical_path path = critical_path_of(run, &graph);
		bool left[8 * STEPS] = { 0 };

		assert_true(graph.nodes.count <= COUNT_OF(left));
		FOR_EACH (edge, &graph.edges) {
			left[edge->from] = true;
			assert_false(left[edge->to]);
		}
		assert_in_range(path.wall_ns, 0, run->wall_ns);
		assert_true(predicted_ns(run, 1, 1) + MICROSECOND >=
		            predicted_ns(run, STEPS, 0));
		critical_path_release(&path);
		step_graph_release(&graph);
		run_free(run);
	}
}

static uint64_t key_in(const char *cwd, const char *path)
{
	struct dir dir = { 0 };

	dir_enter(&dir, cwd);
	return file_key(&dir, path, strlen(path));
}

static void all_spellings_of_a_path_are_one_file(void **state)
{
	uint64_t key = key_in(NULL, "/a/b/c.o");

	(void)state;
	assert_int_equal(key_in("/a", "b/c.o"), key);
	assert_int_equal(key_in("/a/b/", "./c.o"), key);
	assert_int_equal(key_in("/a/x/y", "../../b//c.o"), key);
	assert_int_equal(key_in("/x", "/a/z/../b/c.o"), key);
	assert_int_not_equal(key_in("/b/a", "c.o"), key);
	assert_int_not_equal(key_in("/a", "c.o"), key);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(named_files_give_the_true_path),
		cmocka_unit_test(waits_give_the_true_path_if_slots_were_free),
		cmocka_unit_test(the_peak_has_its_holders),
		cmocka_unit_test(one_job_predicts_any_number_and_a_faster_link),
		cmocka_unit_test(many_jobs_predict_fewer),
		cmocka_unit_test(a_chain_that_was_started_first_stays_first),
		cmocka_unit_test(one_job_more_than_fits_does_not),
		cmocka_unit_test(computing_is_bound_by_the_cores),
		cmocka_unit_test(cpu_waits_are_found_as_contention_falls),
		cmocka_unit_test(crates_overlap_and_use_idle_slots),
		cmocka_unit_test(any_tree_gives_an_ordered_graph),
		cmocka_unit_test(all_spellings_of_a_path_are_one_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
