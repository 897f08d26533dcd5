#include "unit/unit.h"

#include "base/memory.h"
#include "format/phase_records.h"
#include "trace/phase_records.h"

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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_phase_is_its_last_record_until_it_is_closed),
		cmocka_unit_test(each_image_has_its_own_numbers),
		cmocka_unit_test(only_a_whole_profile_is_kept),
		cmocka_unit_test(random_records_give_sane_phases),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
