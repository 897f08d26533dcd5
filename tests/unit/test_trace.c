/* Seeded properties of the trace reader, on made-up trees of processes. */

#include "unit/unit.h"

#include "base/text.h"
#include "trace/reader.h"
#include "trace/trace.h"
#include "unit/made_up_trace.h"

enum {
	SEEDS = 100,
	MOST_PROCESSES = 40,
	FIRST_NS = 1000000,
};

/* The process with id N is at N - 1. */
struct build {
	struct made_up_process processes[MOST_PROCESSES];
	size_t count;
	struct buffer trace;
	VECTOR(struct bytes) records;
};

static void split_records(struct build *build)
{
	for (size_t at = 0, size; at < build->trace.size; at += size) {
		const char *record = build->trace.data + at;

		size = sizeof(struct pt_header) +
		       pt_body_size((const struct pt_header *)record);
		VECTOR_PUSH(&build->records, (struct bytes){ record, size });
	}
}

/* Each process lies within a random earlier one. */
static struct build made_up_build(uint64_t *seed, size_t most)
{
	struct build build = { .count = 1 + random_below(seed, most) };

	for (size_t i = 0; i < build.count; i++) {
		struct made_up_process *parent =
			i ? &build.processes[random_below(seed, i)] : NULL;
		uint64_t from = parent ? parent->start_ns : FIRST_NS;
		uint64_t span =
			parent ? parent->end_ns - from : UINT64_C(1) << 55;

		build.processes[i] = (struct made_up_process){
			.id = i + 1,
			.argument = i + 1,
			.parent = parent ? parent->id : 0,
			.start_ns =
				parent ? from + 1 + random_below(seed, span / 4)
				       : from,
			.end_ns =
				from + span - 1 - random_below(seed, span / 4),
			.cpu_ns = random_below(seed, SECOND),
			.pid = (uint32_t)(100 + i),
			.peak_rss_kib = (uint32_t)random_below(seed, 1 << 30),
			.parent_rss_kib = (uint32_t)random_below(seed, 1 << 30),
			.exit_code = (uint32_t)random_below(seed, 256),
		};
	}
	for (size_t i = build.count; i-- > 0;) {
		const struct made_up_process *process = &build.processes[i];

		if (process->parent)
			build.processes[process->parent - 1].children_ns +=
				process->cpu_ns + process->children_ns;
		add_process(&build.trace, process);
	}
	split_records(&build);
	return build;
}

static void build_release(struct build *build)
{
	buffer_release(&build->trace);
	VECTOR_RELEASE(&build->records);
}

static void keep_run(struct run *run, void *kept)
{
	assert_null(*(struct run **)kept);
	*(struct run **)kept = run;
}

/* Returns NULL, with `err` filled, if it is refused. Checks it is a forest. */
static struct run *load(const char *data, size_t size, struct error *err)
{
	struct input *in =
		input_open_memory("made-up", (struct bytes){ data, size });
	struct run *run = NULL;
	int status =
		trace_load(in, false, (struct run_sink){ keep_run, &run }, err);

	input_close(in);
	assert_int_equal(status, run ? 0 : -1);
	if (!run)
		return NULL;
	FOR_EACH (process, &run->processes) {
		assert_true(process->parent == NONE ||
		            process->parent < process_id(run, process));
		assert_in_range(process->start_ns, 0, process->end_ns);
	}
	return run;
}

static struct run *load_whole(const struct buffer *trace)
{
	struct error err;
	struct run *run = load(trace->data, trace->size, &err);

	assert_non_null(run);
	return run;
}

static uint64_t id_of(const struct process *process)
{
	return process && process->argv[0]
	               ? strtoull(process->argv[1], NULL, 10)
	               : 0;
}

static void assert_is_build(const struct run *run, const struct build *build)
{
	assert_int_equal(run->processes.count, build->count);
	assert_int_equal(run->cpu_ns, build->processes[0].cpu_ns +
	                                      build->processes[0].children_ns);
	FOR_EACH (got, &run->processes) {
		const struct made_up_process *made =
			&build->processes[id_of(got) - 1];

		assert_int_equal(id_of(run_process(run, got->parent)),
		                 made->parent);
		assert_int_equal(got->start_ns, made->start_ns - FIRST_NS);
		assert_int_equal(got->end_ns, made->end_ns - FIRST_NS);
		assert_int_equal(got->cpu_ns, made->cpu_ns);
		assert_int_equal(got->pid, made->pid);
		assert_int_equal(got->exit_code, made->exit_code);
		assert_int_equal(got->max_rss_bytes,
		                 made->peak_rss_kib * INT64_C(1024));
		assert_int_equal(got->parent_rss_bytes,
		                 made->parent
		                         ? made->parent_rss_kib * INT64_C(1024)
		                         : UNKNOWN);
		assert_string_equal(got->exe, "/bin/tool");
		assert_false(got->opaque || got->unfinished || got->orphan);
	}
}

static void records_in_any_order_give_the_build(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 1; round < SEEDS; round++) {
		struct build build = made_up_build(&seed, MOST_PROCESSES);
		struct buffer shuffled = { 0 };

		for (size_t left = build.records.count; left > 0; left--) {
			struct bytes *record =
				&build.records.items[random_below(&seed, left)];
			buffer_add(&shuffled, record->data, record->size);
			*record = build.records.items[left - 1];
		}

		struct run *run =
			load_whole(round % 4 ? &shuffled : &build.trace);
		assert_is_build(run, &build);
		assert_int_equal(run->damaged_bytes, 0);
		run_free(run);
		buffer_release(&shuffled);
		build_release(&build);
	}
}

/* `copy` is the trace's first `size` bytes, some of them changed. */
static void assert_intact_records_are_read(const struct build *build,
                                           const char *copy, size_t size)
{
	size_t intact = 0, starts = 0, named = 0;
	struct error err;

	FOR_EACH (record, &build->records) {
		size_t at = (size_t)(record->data - build->trace.data);
		if (at + record->size > size ||
		    memcmp(copy + at, record->data, record->size) != 0)
			continue;
		intact += record->size;
		starts +=
			pt_header_kind((const void *)record->data) == PT_START;
	}

	struct run *run = load(copy, size, &err);
	if (intact == 0) {
		assert_null(run);
		assert_true(text_starts(err.message, "made-up: "));
		return;
	}
	assert_non_null(run);
	FOR_EACH (process, &run->processes)
		named += id_of(process) != 0;
	assert_int_equal(named, starts);
	assert_int_equal(run->damaged_bytes, size - intact);
	run_free(run);
}

static void a_cut_at_any_byte_loses_only_the_rest(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 2; round < 4; round++) {
		struct build build = made_up_build(&seed, 8);

		for (size_t size = 0; size <= build.trace.size; size++)
			assert_intact_records_are_read(&build, build.trace.data,
			                               size);
		build_release(&build);
	}
}

static void damage_loses_only_the_records_that_it_hits(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 3; round < 10 * SEEDS; round++) {
		struct build build = made_up_build(&seed, MOST_PROCESSES);
		struct buffer copy = { 0 };

		buffer_add(&copy, build.trace.data, build.trace.size);
		for (uint64_t hits = random_below(&seed, 12); hits > 0;
		     hits--) {
			size_t at = random_below(&seed, copy.size);
			size_t end = at + 1 +
			             random_below(&seed, hits % 2 ? 1 : 200);

			for (; at < end && at < copy.size; at++)
				copy.data[at] = (char)random_below(&seed, 256);
		}
		assert_intact_records_are_read(&build, copy.data, copy.size);
		buffer_release(&copy);
		build_release(&build);
	}
}

static void torn_writes_between_records_are_counted(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 4; round < SEEDS; round++) {
		struct build build = made_up_build(&seed, MOST_PROCESSES);
		struct buffer torn = { 0 };

		FOR_EACH (record, &build.records) {
			buffer_add(&torn, record->data,
			           random_below(&seed, record->size));
			buffer_add(&torn, record->data, record->size);
		}

		struct run *run = load_whole(&torn);
		assert_is_build(run, &build);
		assert_int_equal(run->damaged_bytes,
		                 torn.size - build.trace.size);
		run_free(run);
		buffer_release(&torn);
		build_release(&build);
	}
}

static void cycles_of_parents_become_a_forest(void **state)
{
	(void)state;
	for (uint64_t round = 0, seed = 5; round < SEEDS; round++) {
		struct build build = made_up_build(&seed, MOST_PROCESSES);
		size_t named = 0;

		buffer_truncate(&build.trace, 0);
		for (size_t i = 0; i < build.count; i++) {
			build.processes[i].parent =
				1 + random_below(&seed, build.count);
			add_process(&build.trace, &build.processes[i]);
		}

		struct run *run = load_whole(&build.trace);
		FOR_EACH (process, &run->processes)
			named += id_of(process) != 0;
		assert_int_equal(named, build.count);
		run_free(run);
		build_release(&build);
	}
}

static void unknown_kinds_are_skipped(void **state)
{
	uint64_t seed = 6;
	struct build build = made_up_build(&seed, MOST_PROCESSES);

	(void)state;
	add_record(&build.trace, 200, &(struct pt_stamp){ 1, 1 },
	           sizeof(struct pt_stamp), "future", 6);

	struct run *run = load_whole(&build.trace);
	assert_is_build(run, &build);
	assert_int_equal(run->damaged_bytes, 0);
	run_free(run);
	build_release(&build);
}

static void a_newer_format_is_refused(void **state)
{
	uint64_t seed = 7;
	struct build build = made_up_build(&seed, MOST_PROCESSES);
	struct pt_header *header = (struct pt_header *)build.trace.data;
	struct error err;

	(void)state;
	header->version++;
	header->checksum = pt_checksum(header);
	assert_null(load(build.trace.data, build.trace.size, &err));
	assert_non_null(strstr(err.message, "newer"));

	/* Even if nothing in it passes today's checksum. */
	header->checksum++;
	assert_null(load(build.trace.data, build.records.items[0].size, &err));
	assert_non_null(strstr(err.message, "newer"));
	build_release(&build);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_in_any_order_give_the_build),
		cmocka_unit_test(a_cut_at_any_byte_loses_only_the_rest),
		cmocka_unit_test(damage_loses_only_the_records_that_it_hits),
		cmocka_unit_test(torn_writes_between_records_are_counted),
		cmocka_unit_test(cycles_of_parents_become_a_forest),
		cmocka_unit_test(unknown_kinds_are_skipped),
		cmocka_unit_test(a_newer_format_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
