/* What counts as a link, who waits for it, and where the wait went. */

#include "unit/unit.h"

#include "analysis/totals/links.h"
#include "base/buffer.h"
#include "unit/sketch.h"

#include <inttypes.h>

/* Describes each link as `WAITER>LINKER OUTPUT WAIT=LINKER+LTO;`. */
static void expect_links(struct run *run, const char *expected)
{
	struct links links = links_find(run);
	struct buffer text = { 0 };

	FOR_EACH (link, &links.list) {
		const struct process *waiter = run_process(run, link->waiter);

		buffer_format(&text,
		              "%s>%s %s %" PRId64 "=%" PRId64 "+%" PRId64 ";",
		              waiter ? waiter->tool : "",
		              run_process(run, link->linker)->tool,
		              link->output, link->wait_ns, link->linker_ns,
		              known_or(link->lto_ns, -1));
	}
	assert_string_equal(buffer_text(&text), expected);
	buffer_release(&text);
	links_release(&links);
	run_free(run);
}

static void a_link_extends_through_drivers_that_compile_nothing(void **state)
{
	(void)state;
	expect_links(SKETCH("0-100 gcc a.c", " 5-40 cc1 a.c",
	                    " 50-95 collect2 a.o", "  60-90 ld a.o"),
	             "gcc>ld a.out 45=30+0;");
	expect_links(SKETCH("0-100 gcc a.o -o x", " 50-95 collect2 a.o -o x",
	                    "  60-90 ld a.o -o x"),
	             ">ld x 100=30+0;");
	expect_links(SKETCH("0-100 rustc a.rs", " 40-99 gcc a.o",
	                    "  50-95 collect2 a.o", "   60-62 ld.lld a.o",
	                    "    =62-90 rust-lld a.o"),
	             "rustc>rust-lld a.out 59=30+0;");
}

static void but_never_through_shells_caches_or_build_tools(void **state)
{
	(void)state;
	expect_links(
		SKETCH("0-100 sh -c x", " 10-90 gcc a.o", "  20-80 ld a.o"),
		"sh>ld a.out 80=60+0;");
	expect_links(SKETCH("0-100 ccache gcc a.o", " 10-90 gcc a.o",
	                    "  20-80 ld a.o"),
	             "ccache>ld a.out 80=60+0;");
	expect_links(SKETCH("0-100 make", " 20-80 ld a.o"),
	             "make>ld a.out 60=60+0;");
}

static void a_chain_is_one_child_of_its_spawner(void **state)
{
	(void)state;
	expect_links(SKETCH("0-100 make", " 10-12 bash -c gcc~a.o",
	                    "  =12-90 gcc a.o", "   20-80 ld a.o"),
	             "make>ld a.out 80=60+0;");
	expect_links(SKETCH("0-100 rustc a.rs", " 10-50 sh wrapper a.o",
	                    "  11-49 sleep 1", "  =50-90 gcc a.o",
	                    "   60-80 ld a.o"),
	             "rustc>ld a.out 80=20+0;");
}

static void what_a_script_did_before_its_exec_is_no_linking(void **state)
{
	static const char *const scripts[] = { " 10-50 sh -c x",
		                               " 10-50 sh build.sh" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(scripts); i++)
		expect_links(SKETCH("0-100 make", scripts[i],
		                    "  11-49 generate", "  =50-90 gcc a.o",
		                    "   60-80 ld a.o"),
		             "make>ld a.out 40=20+0;");
}

static void lto_is_split_off_and_links_inside_count_once(void **state)
{
	(void)state;
	expect_links(SKETCH("0-100 gcc a.o", " 5-95 ld a.o",
	                    "  10-80 lto-wrapper", "   20-70 make",
	                    "    30-60 gcc -xlto -c a.o", "     31-50 lto1",
	                    "     50-59 as", "   71-79 ld -r b.o"),
	             ">ld a.out 100=20+70;");
	/* lld generates the code itself, so how long that took is unknown. */
	expect_links(SKETCH("0-100 lld -plugin-opt=mcpu=x86-64 a.o"),
	             ">lld a.out 100=100+-1;");
}

static void a_linkers_fork_is_its_own_time(void **state)
{
	(void)state;
	expect_links(SKETCH("0-100 gcc a.o", " 10-80 mold a.o", "  +20-130"),
	             ">mold a.out 100=70+0;");
}

static void a_probe_is_no_link(void **state)
{
	(void)state;
	expect_links(SKETCH("0-100 gcc -Wl,--version", " 10-80 ld a.o"), "");
	expect_links(
		SKETCH("0-100 gcc a.o", " 1-9 ld --version", " 10-80 ld a.o"),
		">ld a.out 100=70+0;");
}

static void overlapping_links_add_up_but_span_less(void **state)
{
	struct run *run = SKETCH("0-100 make", " 10-50 ld a.o", " 20-30 ld b.o",
	                         " 40-60 ld c.o", " 90-95 ld d.o");
	struct links links = links_find(run);

	(void)state;
	assert_int_equal(links.linker_wait_ns, 40 + 10 + 20 + 5);
	assert_int_equal(links.linking_ns, 50 + 5);
	links_release(&links);
	run_free(run);
}

static void assemblers_count_outside_links(void **state)
{
	struct run *run =
		SKETCH("0-200 ghc A.hs", " 10-30 gcc -c a.s", "  15-25 as a.s",
	               " 40-70 gcc -c a.c", "  41-60 cc1 a.c", "  60-67 as a.s",
	               " 80-90 as --version", " 100-190 ld a.o",
	               "  110-180 lto-wrapper", "   120-170 as a.s");
	struct links links = links_find(run);

	(void)state;
	assert_int_equal(links.assembler_wait_ns, 20 + 7);
	links_release(&links);
	run_free(run);
}

static void the_waiters_memory_is_that_at_the_chains_spawn(void **state)
{
	struct run *run = sketch_start();

	(void)state;
	sketch_add(run, "0-100 rustc a.rs");
	sketch_add(run, " 10-50 sh -c x")->parent_rss_bytes = 700;
	sketch_add(run, "  11-49 generate")->parent_rss_bytes = 1;
	sketch_add(run, "  =50-90 ld a.o")->parent_rss_bytes = 2;

	struct links links = links_find(sketch_finish(run, NULL));
	assert_int_equal(links.list.count, 1);
	assert_int_equal(links.list.items[0].waiter_rss_bytes, 700);
	links_release(&links);
	run_free(run);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(
			a_link_extends_through_drivers_that_compile_nothing),
		cmocka_unit_test(
			but_never_through_shells_caches_or_build_tools),
		cmocka_unit_test(a_chain_is_one_child_of_its_spawner),
		cmocka_unit_test(
			what_a_script_did_before_its_exec_is_no_linking),
		cmocka_unit_test(lto_is_split_off_and_links_inside_count_once),
		cmocka_unit_test(a_linkers_fork_is_its_own_time),
		cmocka_unit_test(a_probe_is_no_link),
		cmocka_unit_test(overlapping_links_add_up_but_span_less),
		cmocka_unit_test(assemblers_count_outside_links),
		cmocka_unit_test(
			the_waiters_memory_is_that_at_the_chains_spawn),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
