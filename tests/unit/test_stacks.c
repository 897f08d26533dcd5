#include "unit/unit.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "format/stack_records.h"
#include "io/demangle.h"
#include "trace/phases/stacks.h"

enum {
	SPAWNER = 7,
	SPAWN_NS = 1000,
};

static struct buffer sample_stack(void)
{
	const struct pt_stack head = { { SPAWNER, SPAWN_NS }, 2, 2 };
	const struct pt_frame frames[] = { { 0x10, 1 }, { 0x20, 0 } };
	const struct pt_code_file file = { .build_id_size = 20 };
	struct buffer body = { 0 };

	buffer_add(&body, &head, sizeof head);
	buffer_add(&body, frames, sizeof frames);
	buffer_add(&body, &file, sizeof file);
	buffer_add(&body, "", 1);
	buffer_add(&body, &file, sizeof file);
	buffer_add(&body, "/dev/zero", sizeof "/dev/zero");
	return body;
}

/* Loads an exact copy, so that the sanitizer sees a read past its end. */
static struct run *load(const char *body, size_t size)
{
	struct run *run = run_new("test");
	struct trace_ids ids = { 0 };
	char *copy = memcpy(allocate(size, 1), body, size);

	VECTOR_PUSH(&run->processes, blank_process)->exe = "/missing/make";
	VECTOR_PUSH(&run->processes, blank_process);
	map_put(&ids.images, SPAWNER, 0);
	map_put(&ids.spawns, hash_combine(SPAWNER, SPAWN_NS), 1);
	stacks_load(run, &ids, &(struct raw_record){ copy, size, PT_STACK }, 1);
	map_release(&ids.images);
	map_release(&ids.spawns);
	free(copy);
	return run;
}

static void unreadable_files_give_addresses(void **state)
{
	struct buffer body = sample_stack();
	struct run *run = load(body.data, body.size);
	const char *const *stack = run->processes.items[1].extra->spawn_stack;

	(void)state;
	assert_string_equal(stack[0], "zero+0x10");
	assert_string_equal(stack[1], "make+0x20");
	assert_null(stack[2]);
	assert_int_equal(run->notes.count, 1);
	run_free(run);
	buffer_release(&body);
}

static void a_stack_cut_short_is_left_out(void **state)
{
	struct buffer body = sample_stack();

	(void)state;
	for (size_t size = sizeof(struct pt_stamp); size < body.size; size++) {
		struct run *run = load(body.data, size);

		assert_null(run->processes.items[1].extra);
		run_free(run);
	}
	buffer_release(&body);
}

static void counts_and_indices_out_of_range_are_refused(void **state)
{
	const size_t frames = sizeof(struct pt_stack);
	const size_t fields[] = {
		offsetof(struct pt_stack, frame_count),
		offsetof(struct pt_stack, file_count),
		frames + offsetof(struct pt_frame, file),
		frames + 2 * sizeof(struct pt_frame) +
			offsetof(struct pt_code_file, build_id_size),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		struct buffer body = sample_stack();

		body.data[fields[i]] = 100;

		struct run *run = load(body.data, body.size);
		assert_null(run->processes.items[1].extra);
		run_free(run);
		buffer_release(&body);
	}
}

static void assert_demangles(const char *symbol, const char *expected)
{
	char *name = demangle(symbol);

	assert_string_equal(name, expected);
	free(name);
}

static void each_language_is_demangled(void **state)
{
	(void)state;
	assert_demangles("main", "main");
	assert_demangles("i", "i");
	assert_demangles("_Znonsense", "_Znonsense");
	assert_demangles("_ZN3lld7exitLldEi", "lld::exitLld(int)");
	assert_demangles("_ZN4core3fmt5write17h0123456789abcdefE",
	                 "core::fmt::write");
	assert_demangles("_RNvCsjDQNFu7nQ4C_17rustc_driver_impl4main",
	                 "rustc_driver_impl::main");
}

static void a_name_that_keeps_doubling_stays_mangled(void **state)
{
	static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	struct buffer symbol = { 0 };

	(void)state;
	buffer_add_text(&symbol, "_Z1f1pIiiE");
	for (const char *digit = digits; *digit; digit++)
		buffer_format(&symbol, "S_IS%c_S%c_E", *digit, *digit);
	assert_demangles(symbol.data, symbol.data);
	buffer_truncate(&symbol, strlen("_Z1f1pIiiES_IS0_S0_E"));
	assert_demangles(symbol.data,
	                 "f(p<int, int>, p<p<int, int>, p<int, int> >)");
	buffer_release(&symbol);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(unreadable_files_give_addresses),
		cmocka_unit_test(a_stack_cut_short_is_left_out),
		cmocka_unit_test(counts_and_indices_out_of_range_are_refused),
		cmocka_unit_test(each_language_is_demangled),
		cmocka_unit_test(a_name_that_keeps_doubling_stays_mangled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
