#include "analysis/totals/codegen_units.h"
#include "unit/unit.h"

static void a_function_is_filed_under_its_module(void **state)
{
	static const char *const cases[][2] = {
		{ "app::main", "app" },
		{ "app::list::sort::{{closure}}", "app::list" },
		{ "app::list::sort::<u8>", "app::list" },
		{ "app::list::List<T>::push", "app::list" },
		{ "<app::list::List<T> as core::fmt::Debug>::fmt",
		  "app::list" },
		{ "<&T as core::fmt::Debug>::fmt", "core::fmt" },
		{ "core::fmt::num::<impl core::fmt::Debug for u8>::fmt",
		  "core::fmt::num" },
		{ "core::ptr::drop_in_place<app::list::List<u8>>",
		  "app::list" },
		{ "core::ptr::drop_in_place::<app::list::List<u8>>",
		  "app::list" },
		{ "core::ptr::drop_in_place<[u8]>", "core::ptr" },
		{ "main", "" },
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer module = { 0 };

		add_rust_module(&module, cases[i][0]);
		assert_string_equal(buffer_text(&module), cases[i][1]);
		buffer_release(&module);
	}
}

static void add_unit(struct run *run, const char *unit, uint32_t process,
                     uint32_t thread, int64_t start_ns)
{
	static const struct phase_detail detail = { .rss_end_bytes = 1 };
	struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);

	phase->unit = pool_intern(&run->strings, unit);
	phase->detail = &detail;
	phase->process = process;
	phase->thread = thread;
	phase->start_ns = start_ns;
	phase->wall_ns = 10;
}

static void only_threads_of_one_process_share_its_rss(void **state)
{
	struct run *run = run_new("units");

	(void)state;
	add_unit(run, "first", 0, 0, 0);
	add_unit(run, "next", 0, 1, 10);
	add_unit(run, "of another crate", 1, 2, 5);
	assert_false(units_ran_in_parallel(run));
	add_unit(run, "beside next", 0, 0, 19);
	assert_true(units_ran_in_parallel(run));
	run_free(run);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_is_filed_under_its_module),
		cmocka_unit_test(only_threads_of_one_process_share_its_rss),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
