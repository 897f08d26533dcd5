#include "unit/unit.h"

#include "base/memory.h"
#include "format/bundle_records.h"
#include "format/include_records.h"
#include "trace/phases/phase_records.h"

#include <string.h>

/* A fork and the exec after it: two images of one process. */
enum {
	FORKED = 7,
	EXECUTED = 8,
	END_NS = 9000,
};

static VECTOR(struct raw_record) records;

/* An exact copy, so that the sanitizer sees a read past its end. */
static void add(unsigned kind, const void *fixed, size_t size, const char *rest,
                size_t rest_size)
{
	char *body = allocate(size + rest_size, 1);

	memcpy(mempcpy(body, fixed, size), rest, rest_size);
	VECTOR_PUSH(&records,
	            (struct raw_record){ body, size + rest_size, kind });
}

#define ADD(kind, type, text, ...)                                             \
	add(kind, &(struct type){ __VA_ARGS__ }, sizeof(struct type), text,    \
	    sizeof text - 1)

static struct run *load(void)
{
	struct run *run = run_new("test");
	struct trace_ids ids = { 0 };

	run->monotonic_ns = 0;
	VECTOR_PUSH(&run->processes, blank_process)->end_ns = END_NS;
	map_put(&ids.images, FORKED, 0);
	map_put(&ids.images, EXECUTED, 0);
	phase_records_load(run, &ids, records.items, records.count);
	map_release(&ids.images);
	FOR_EACH (record, &records)
		free((char *)record->body);
	VECTOR_RELEASE(&records);
	return run;
}

static void add_phase(uint64_t image, uint64_t id, unsigned state,
                      uint64_t wall_ns)
{
	ADD(PT_PHASE, pt_phase, "parse", .stamp = { image, 1000 }, .id = id,
	    .state = state, .wall_ns = wall_ns);
}

static void a_phase_is_its_last_record_until_it_is_closed(void **state)
{
	(void)state;
	add_phase(FORKED, 1, PT_OPEN, 0);
	add_phase(FORKED, 2, PT_OPEN, 0);
	add_phase(FORKED, 2, PT_WITHDRAWN, 0);
	add_phase(FORKED, 3, PT_CUT_OFF, 10);
	add_phase(FORKED, 3, PT_CLOSED, 20);
	add_phase(FORKED, 3, PT_CUT_OFF, 30);

	struct run *run = load();
	assert_int_equal(run->phases.count, 2);
	assert_int_equal(run->phases.items[0].wall_ns, END_NS - 1000);
	assert_true(run->phases.items[0].unfinished);
	assert_int_equal(run->phases.items[1].wall_ns, 20);
	assert_false(run->phases.items[1].unfinished);
	run_free(run);
}

static void each_image_has_its_own_numbers(void **state)
{
	(void)state;
	for (uint64_t image = FORKED; image <= EXECUTED; image++) {
		add_phase(image, 1, PT_CLOSED, 10);
		ADD(PT_MARKER_CALLS, pt_marker_calls, "f", { image, 0 }, 2, 1);
		ADD(PT_MARKER_CALLS, pt_marker_calls, "f", { image, 0 }, 5, 1);
	}

	struct run *run = load();
	assert_int_equal(run->phases.count, 2);
	assert_int_equal(run->markers.items[0].calls, 10);
	run_free(run);
}

static void only_a_whole_profile_is_kept(void **state)
{
	(void)state;
	ADD(PT_ATTACHMENT, pt_attachment, "ab", { FORKED, 1 }, 0, 4);
	ADD(PT_ATTACHMENT, pt_attachment, "xy", { FORKED, 2 }, 0, UINT64_MAX);
	ADD(PT_ATTACHMENT, pt_attachment, "cd", { FORKED, 1 }, 2, 4);

	struct run *run = load();
	assert_int_equal(run->attachments.count, 1);
	assert_memory_equal(run->attachments.items[0].data, "abcd", 4);
	assert_int_equal(run->notes.count, 1);
	run_free(run);
}

static void random_records_give_sane_phases(void **state)
{
	static const uint8_t bytes[] = { 0, 0, 0, 0, 0, 0,   0,   0,
		                         0, 0, 0, 1, 2, 'a', 0xff };
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		char rest[100];

		for (size_t at = 0; at < sizeof rest; at++)
			rest[at] =
				(char)bytes[random_below(&seed, sizeof bytes)];
		add(PT_THREAD + random_below(&seed, PT_COUNTER - PT_THREAD + 1),
		    &(struct pt_stamp){ FORKED, random_below(&seed, END_NS) },
		    sizeof(struct pt_stamp), rest,
		    random_below(&seed, sizeof rest));
	}

	struct run *run = load();
	assert_true(run->phases.count > 100);
	FOR_EACH (phase, &run->phases) {
		assert_non_null(phase->name);
		assert_in_range(phase->wall_ns, 0, MEASURE_LIMIT);
		assert_true(phase->thread < run->threads.count);
	}
	run_free(run);
}

/* a/x.h at line 7 takes 200 us, and includes a/y.h, which a guard later skips.
 */
#define INCLUDES                                                               \
	"\0\7\310\1\0\0a/x.h\0"                                                \
	"\2\1\5\0\2y.h\0"                                                      \
	"\1\10\2"

static void includes_form_a_tree(void **state)
{
	(void)state;
	ADD(PT_INCLUDES, pt_includes, INCLUDES, .stamp = { EXECUTED, 1 });

	struct run *run = load();
	const struct include *includes = run->includes.items;
	assert_int_equal(run->includes.count, 3);
	assert_int_equal(includes[0].line, 7);
	assert_int_equal(includes[0].self_us, 200);
	assert_int_equal(includes[1].includer, 0);
	assert_string_equal(includes[1].path, "a/y.h");
	assert_ptr_equal(includes[2].path, includes[1].path);
	assert_int_equal(includes[2].includer, NONE);
	assert_true(includes[2].skipped);
	run_free(run);
}

/* Two closed phases. The second name is a copy that overlaps itself. */
#define BUNDLE                                                                 \
	"\16\12\2\50\4\4ab\0\0"                                                \
	"\14\2\23\6\1c\3\1\2\0\0"

static void a_bundle_holds_differences_and_copies(void **state)
{
	(void)state;
	ADD(PT_BUNDLE, pt_bundle, BUNDLE, .stamp = { EXECUTED, 1 });

	struct run *run = load();
	const struct phase *phases = run->phases.items;
	assert_int_equal(run->phases.count, 2);
	assert_string_equal(phases[0].name, "ab");
	assert_int_equal(phases[0].wall_ns, 20);
	assert_string_equal(phases[1].name, "cccc");
	assert_int_equal(phases[1].start_ns, 5);
	assert_int_equal(phases[1].wall_ns, 10);
	run_free(run);
}

static void load_changed(unsigned kind, const char *text, size_t size,
                         size_t at, char byte)
{
	char changed[64];
	bool is_cut = byte == 1;

	memcpy(changed, text, size);
	changed[at] = byte;
	add(kind, &(struct pt_stamp){ EXECUTED, 1 }, sizeof(struct pt_stamp),
	    changed, is_cut ? at : size);

	struct run *run = load();
	FOR_EACH (include, &run->includes)
		assert_true(include->includer == NONE ||
		            include->includer < include - run->includes.items);
	assert_true(run->phases.count + run->includes.count < size);
	run_free(run);
}

static void any_changed_or_missing_byte_is_safe(void **state)
{
	(void)state;
	for (int byte = 0; byte <= UINT8_MAX; byte++) {
		for (size_t at = 0; at < sizeof INCLUDES - 1; at++)
			load_changed(PT_INCLUDES, INCLUDES, sizeof INCLUDES - 1,
			             at, (char)byte);
		for (size_t at = 0; at < sizeof BUNDLE - 1; at++)
			load_changed(PT_BUNDLE, BUNDLE, sizeof BUNDLE - 1, at,
			             (char)byte);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_phase_is_its_last_record_until_it_is_closed),
		cmocka_unit_test(each_image_has_its_own_numbers),
		cmocka_unit_test(only_a_whole_profile_is_kept),
		cmocka_unit_test(random_records_give_sane_phases),
		cmocka_unit_test(includes_form_a_tree),
		cmocka_unit_test(a_bundle_holds_differences_and_copies),
		cmocka_unit_test(any_changed_or_missing_byte_is_safe),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
