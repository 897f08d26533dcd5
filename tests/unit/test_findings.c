/* Each finding is made when it matters, and not otherwise. */

#include "unit/unit.h"

#include "analysis/redact.h"
#include "unit/timed_sketch.h"

/* `expected` has a line for each finding. */
static void assert_sentences(const struct findings *findings,
                             const char *expected)
{
	struct buffer text = { 0 };

	FOR_EACH (finding, &findings->list)
		buffer_format(&text, "%s%s", text.size ? "\n" : "",
		              finding->evidence);
	assert_string_equal(buffer_text(&text), expected);
	buffer_release(&text);
}

/* Frees the run. */
static void assert_findings(struct run *run, const char *expected)
{
	struct analysis analysis = analyze(run, 1);

	assert_sentences(&analysis.findings, expected);
	analysis_release(&analysis);
	run_free(run);
}

/* Frees the run, whose only finding quotes "hunter2" until it is redacted. */
static void assert_redacted(struct run *run, const char *kind,
                            const char *expected)
{
	struct analysis analysis = analyze(run, 1);
	struct redaction redaction = redact_run(run, NULL);

	assert_int_equal(analysis.findings.list.count, 1);
	assert_non_null(
		strstr(analysis.findings.list.items->evidence, "hunter2"));
	analysis_name_steps(&analysis);
	redact_analysis(&redaction, &analysis);
	assert_sentences(&analysis.findings, expected);
	assert_string_equal(analysis.findings.list.items->kind, kind);
	assert_null(strstr(analysis.findings.list.items->subject, "hunter2"));
	analysis_release(&analysis);
	redaction_release(&redaction);
	run_free(run);
}

static void a_link_that_runs_alone(void **state)
{
	(void)state;
	assert_findings(
		BUILD(2, "0-100 make -j2", " 0-40 cc1 a.c -o a.o",
	              " 0-40 cc1 b.c -o b.o", " 40-100 lld -o app a.o b.o"),
		"The link of app ran alone for 6.00 s (60% of the build).");
	assert_findings(BUILD(2, "0-45 make -j2", " 0-40 cc1 a.c -o a.o",
	                      " 0-40 cc1 b.c -o b.o",
	                      " 40-45 lld -o app a.o b.o"),
	                "");
	assert_findings(BUILD(2, "0-60 make -j2", " 0-60 cc1 a.c -o a.o",
	                      " 0-60 ld -o app b.o"),
	                "");
	assert_findings(BUILD(2, "0-60 lld -o app b.o"), "");
	assert_findings(BUILD(2, "0-1 cc a.c", " 0-1 ld a.o"), "");
}

static void a_unit_that_dominates(void **state)
{
	(void)state;
	assert_findings(BUILD(2, "0-100 make -j2", " 0-95 cc1 big.c -o big.o",
	                      " 0-20 cc1 b.c -o b.o", " 95-100 ld big.o b.o"),
	                "big.c dominates the critical path, with 9.50 s of "
	                "10.0 s, and ran alone for 7.50 s (75% of the build).");
	assert_findings(BUILD(2, "0-90 make -j2", " 0-90 cc1 big.c",
	                      " 0-45 cc1 b.c", " 45-90 cc1 c.c"),
	                "");
	assert_findings(
		BUILD(2, "0-90 cc -c big.c", " 0-85 cc1 big.c", " 85-90 as"),
		"");
}

static void idle_cores(void **state)
{
	(void)state;
	assert_findings(BUILD(8, "0-90 make", " 0-30 cc1 a.c", " 30-60 cc1 b.c",
	                      " 60-90 cc1 c.c"),
	                "The build was serial: 3 steps ran one at a time and "
	                "kept 1.0 of 8 cores busy.");
	assert_findings(BUILD(8, "0-60 make -j2", " 0-30 cc1 a.c",
	                      " 0-30 cc1 b.c", " 30-60 cc1 c.c",
	                      " 30-60 cc1 d.c"),
	                "The build ran its 4 steps 2 at a time and kept 2.0 of "
	                "8 cores busy.");
	assert_findings(BUILD(8, "0-90 make -j8", " 0-30 cp a b",
	                      " 30-60 cp b c", " 60-90 cp c d"),
	                "The build was serial: 3 steps waited for each other "
	                "and kept 1.0 of 8 cores busy.");
	assert_findings(BUILD(1, "0-90 make", " 0-30 cc1 a.c", " 30-60 cc1 b.c",
	                      " 60-90 cc1 c.c"),
	                "");
	assert_findings(BUILD(8, "0-30 make -j8", " 0-30 cc1 a.c",
	                      " 0-30 cc1 b.c", " 0-30 cc1 c.c"),
	                "");
}

static void configure_checks(void **state)
{
	(void)state;
	assert_findings(BUILD(2, "0-90 sh build.sh", " 0-30 cmake -B b",
	                      "  0-15 cc --version",
	                      "  15-30 cc -o conftest conftest.c",
	                      " 30-90 make -j2", "  30-90 cc1 a.c",
	                      "  30-90 cc1 b.c"),
	                "Configure checks and other probes ran 2 programs and "
	                "took 3.00 s (33% of the build).");
	assert_findings(BUILD(2, "0-90 make -j2", " 0-5 cc --version",
	                      " 5-90 cc1 a.c", " 5-90 cc1 b.c"),
	                "");
}

static void a_repeated_command(void **state)
{
	(void)state;
	assert_findings(BUILD(1, "0-100 make", " 0-10 git describe",
	                      " 10-20 git describe", " 20-30 git describe",
	                      " 30-40 git describe", " 40-50 git describe",
	                      " 50-75 cc1 a.c", " 75-100 cc1 b.c"),
	                "The same command, `git describe`, ran 5 times, and "
	                "the repeats took 4.00 s (40% of the build).");
	assert_findings(BUILD(1, "0-50 make", " 0-10 /a: gen", " 10-20 /b: gen",
	                      " 20-30 /c: gen", " 30-40 /d: gen",
	                      " 40-50 /e: gen"),
	                "");
}

static void cache_misses(void **state)
{
	(void)state;
	assert_findings(BUILD(2, "0-31 make -j2", " 0-30 ccache cc -c a.c",
	                      "  0-30 cc1 a.c", " 0-30 ccache cc -c b.c",
	                      "  0-30 cc1 b.c", " 30-31 ccache cc -c c.c"),
	                "ccache missed the cache 2 times out of 3, and the "
	                "misses took 3.00 s (97% of the build).");
	assert_findings(BUILD(2, "0-30 make -j2", " 0-30 ccache cc -c a.c",
	                      "  0-30 cc1 -E a.c", " 0-30 ccache cc -c b.c",
	                      "  0-30 cc1 -E b.c"),
	                "");
}

static struct run *link_under_rustc(int64_t rss_bytes)
{
	struct run *run =
		BUILD(2, "0-100 rustc main.rs", " 90-100 ld -o main a.o");

	run_process(run, 1)->parent_rss_bytes = rss_bytes;
	return run;
}

static void a_large_waiter(void **state)
{
	(void)state;
	assert_findings(link_under_rustc(3000000000),
	                "rustc held 3.0 GB of memory while it waited on the "
	                "link of main for 1.00 s (10% of the build).");
	assert_findings(link_under_rustc(90000000), "");
}

static void redacted_findings_quote_no_argument(void **state)
{
	(void)state;
	assert_redacted(BUILD(1, "0-50 make", " 0-10 login hunter2",
	                      " 10-20 login hunter2", " 20-30 login hunter2",
	                      " 30-40 login hunter2", " 40-50 login hunter2"),
	                "repeated-command",
	                "The same command, `login`, ran 5 times, and the "
	                "repeats took 4.00 s (80% of the build).");
	assert_redacted(BUILD(2, "0-100 make -j2", " 0-100 login hunter2",
	                      " 0-20 cc1 b.c"),
	                "dominant-unit",
	                "login dominates the critical path, with 10.0 s of "
	                "10.0 s, and ran alone for 8.00 s (80% of the build).");
	assert_redacted(
		BUILD(2, "0-100 make", " 0-100 lld -o /home/hunter2/app a.o"),
		"link-alone",
		"The link of ~/app ran alone for 10.0 s (100% of the build).");
}

static void all_findings_are_kept_and_three_are_shown(void **state)
{
	struct run *run = BUILD(1, "0-100 make", " 0-22 cc --version",
	                        " 22-34 ccache cc -c a.c", "  22-34 cc1 a.c",
	                        " 34-46 ccache cc -c b.c", "  34-46 cc1 b.c",
	                        " 46-74 lld -o app a.o b.o");
	static const char *const kinds[] = { "waiter-memory", "link-alone",
		                             "cache-misses", "probes" };

	(void)state;
	run_process(run, 6)->parent_rss_bytes = 3000000000;
	struct analysis analysis = analyze(run, 1);
	assert_int_equal(analysis.findings.list.count, COUNT_OF(kinds));
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		assert_string_equal(analysis.findings.list.items[i].kind,
		                    kinds[i]);
	assert_int_equal(findings_shown(&analysis.findings), 3);
	analysis_release(&analysis);
	run_free(run);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_link_that_runs_alone),
		cmocka_unit_test(a_unit_that_dominates),
		cmocka_unit_test(idle_cores),
		cmocka_unit_test(configure_checks),
		cmocka_unit_test(a_repeated_command),
		cmocka_unit_test(cache_misses),
		cmocka_unit_test(a_large_waiter),
		cmocka_unit_test(redacted_findings_quote_no_argument),
		cmocka_unit_test(all_findings_are_kept_and_three_are_shown),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
