/* A wait for a CPU is put down to other work, a quota or the build itself. */

#include "unit/unit.h"

#include "analysis/analysis.h"
#include "unit/sketch.h"

#include <signal.h>

#define TENTH (SECOND / 10)

/*
 * Times count tenths of a second. Each leaf is always ready to run, and gets
 * `share` of a core. The machine has two cores.
 */
static struct run *contended(double share, const char *const *lines)
{
	struct run *run = sketch_of(lines);

	run->cores = 2;
	run->wall_ns *= TENTH;
	FOR_EACH (process, &run->processes) {
		process->start_ns *= TENTH;
		process->end_ns *= TENTH;

		int64_t ready_ns = process->first_child == NONE
		                           ? process_wall_ns(process)
		                           : 0;
		process->cpu_ns = (int64_t)(share * (double)ready_ns);
		process->cpu_wait_ns = ready_ns - process->cpu_ns;
	}
	return run;
}

#define CONTENDED(share, ...)                                                  \
	contended(share, (const char *const[]){ __VA_ARGS__, NULL })

static struct run *serial_build(double share)
{
	return CONTENDED(share, "0-120 make", " 0-40 cc1 a.c", " 40-80 cc1 b.c",
	                 " 80-120 cc1 c.c");
}

static struct run *four_at_once(double share)
{
	return CONTENDED(share, "0-40 make -j4", " 0-40 cc1 a.c",
	                 " 0-40 cc1 b.c", " 0-40 cc1 c.c", " 0-40 cc1 d.c");
}

/* `expected` has each finding's kind, and any saving. Frees the run. */
static void assert_advice(struct run *run, const char *expected)
{
	struct analysis analysis = analyze(run, 1);
	struct buffer text = { 0 };

	FOR_EACH (finding, &analysis.findings.list) {
		buffer_format(&text, "%s%s", text.size ? ", " : "",
		              finding->kind);
		if (finding->leads && known(finding->saving_ns))
			buffer_format(&text, " %.1f s",
			              (double)finding->saving_ns / SECOND);
		assert_non_null(finding->fix);
	}
	assert_string_equal(buffer_text(&text), expected);
	buffer_release(&text);
	analysis_release(&analysis);
	run_free(run);
}

static void other_work_is_named_and_no_more_jobs_are_advised(void **state)
{
	(void)state;
	assert_advice(serial_build(1), "few-jobs");
	assert_advice(serial_build(0.25), "cpu-starved 9.0 s");
	assert_advice(four_at_once(0.25), "cpu-starved 2.0 s");
}

static void jobs_that_wait_for_each_other_are_not_starved(void **state)
{
	struct run *pinned = four_at_once(0.25),
		   *two_hosts = four_at_once(0.25);

	(void)state;
	assert_advice(four_at_once(0.5), "");
	pinned->machine.waiters_cores = 1;
	assert_advice(pinned, "");
	run_process(two_hosts, 1)->host = "other";
	assert_advice(two_hosts, "");
}

/* Sixteen threads share the cores for 1 s, and then one goes on for 3 s. */
static void a_burst_of_threads_is_not_starvation(void **state)
{
	static const int64_t idle_ns[] = { 3 * SECOND, UNKNOWN };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(idle_ns); i++) {
		struct run *run = CONTENDED(1, "0-40 rustc main.rs");

		run_process(run, 0)->cpu_ns = 5 * SECOND;
		run_process(run, 0)->cpu_wait_ns = 14 * SECOND;
		run->machine.idle_ns = idle_ns[i];
		assert_advice(run, "");
	}
}

static struct run *with_quota(struct run *run, int64_t millicores)
{
	run->machine.quota_millicores = millicores;
	return run;
}

static void a_quota_is_told_from_other_work(void **state)
{
	(void)state;
	assert_advice(with_quota(serial_build(0.5), 500), "cpu-quota 6.0 s");
	assert_advice(with_quota(four_at_once(0.25), 1000), "cpu-quota 2.0 s");
	assert_advice(with_quota(serial_build(0.25), 500),
	              "cpu-starved 6.0 s, cpu-quota 3.0 s");
	assert_advice(with_quota(serial_build(1), 1000), "");
	assert_advice(with_quota(serial_build(1), 8000), "few-jobs");
}

static struct run *long_compile_and_link(double share)
{
	return CONTENDED(share, "0-100 make -j2", " 0-60 cc1 big.c -o big.o",
	                 " 0-10 cc1 b.c -o b.o", " 60-100 ld big.o b.o");
}

static void a_step_that_was_held_up_is_not_blamed(void **state)
{
	struct run *stopped = long_compile_and_link(1);

	(void)state;
	assert_advice(long_compile_and_link(1), "dominant-unit, slow-linker");
	assert_advice(long_compile_and_link(0.25), "cpu-starved 7.5 s");
	run_process(stopped, 1)->cpu_ns = SECOND;
	run_process_extra(stopped, 1)->stopped_ns = 5 * SECOND;
	assert_advice(stopped, "slow-linker");
}

static void an_oom_kill_comes_first_if_it_hit_the_build(void **state)
{
	struct run *killed = serial_build(0.25), *bystander = serial_build(1);

	(void)state;
	killed->machine.oom_kills = bystander->machine.oom_kills = 1;
	killed->exit_code = 2;
	bystander->exit_code = 0;
	run_process(killed, 3)->signal = SIGKILL;
	assert_advice(killed, "out-of-memory, cpu-starved 9.0 s");
	assert_advice(bystander, "few-jobs");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			other_work_is_named_and_no_more_jobs_are_advised),
		cmocka_unit_test(jobs_that_wait_for_each_other_are_not_starved),
		cmocka_unit_test(a_burst_of_threads_is_not_starvation),
		cmocka_unit_test(a_quota_is_told_from_other_work),
		cmocka_unit_test(a_step_that_was_held_up_is_not_blamed),
		cmocka_unit_test(an_oom_kill_comes_first_if_it_hit_the_build),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
