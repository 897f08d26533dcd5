/* Reads the records of threads, phases, phase sums and GC pauses. */

#include "trace/phases/phase_reader.h"

#include "base/text.h"
#include "io/demangle.h"

static uint32_t thread_of(struct phase_reader *reader,
                          const struct record_cursor *cursor, uint32_t number)
{
	struct run *run = reader->run;
	uint32_t fresh = (uint32_t)run->threads.count;
	uint32_t thread = map_get_or_put(&reader->threads,
	                                 image_key(cursor, number), fresh);

	if (thread == fresh)
		VECTOR_PUSH(&run->threads,
		            (struct thread){ .process = cursor->process,
		                             .name = pool_intern(&run->strings,
		                                                 "thread"),
		                             .run_ns = UNKNOWN });
	return thread;
}

void handle_thread(struct phase_reader *reader, struct record_cursor *cursor)
{
	const struct pt_thread *record = cursor->fixed;
	uint32_t id = thread_of(reader, cursor, record->thread);
	struct thread *thread = &reader->run->threads.items[id];
	const char *name = take_string(&reader->run->strings, &cursor->rest);

	thread->tid = record->tid;
	if (name && *name)
		thread->name = name;
}

/* A marker without a label is named by its symbol, which we demangle. */
static const char *read_name(struct phase_reader *reader,
                             struct record_cursor *cursor)
{
	struct run *run = reader->run;
	const char *name = take_string(&reader->run->strings, &cursor->rest);

	if (!name || !(text_starts(name, "_Z") || text_starts(name, "_R")))
		return name;

	uint32_t fresh = (uint32_t)reader->demangled.count;
	uint32_t index =
		map_get_or_put(&reader->symbols, (uintptr_t)name, fresh);
	if (index == fresh) {
		char *readable = demangle(name);

		VECTOR_PUSH(&reader->demangled,
		            pool_intern(&run->strings, readable));
		free(readable);
	}
	return reader->demangled.items[index];
}

static const char *const *read_arguments(struct phase_reader *reader,
                                         struct record_cursor *cursor)
{
	reader->arguments.count = 0;
	for (const char *text;
	     (text = take_string(&reader->run->strings, &cursor->rest));)
		VECTOR_PUSH(&reader->arguments, text);
	return run_strings(reader->run, reader->arguments.items,
	                   reader->arguments.count);
}

static struct phase_detail *new_detail(struct run *run)
{
	return arena_copy(&run->arena, &blank_phase_detail,
	                  sizeof blank_phase_detail);
}

static const struct phase_detail *
read_detail(struct run *run, const struct pt_phase *record, int64_t wall_ns)
{
	struct phase_detail *detail = new_detail(run);

	detail->cpu_ns = checked_value(record->cpu_ns);
	detail->user_ns = checked_value(record->user_ns);
	if (known(detail->cpu_ns))
		detail->idle_ns = MAX(wall_ns - detail->cpu_ns, 0);
	detail->rss_start_bytes = bytes_of_kib(record->rss_start_kib);
	detail->rss_end_bytes = bytes_of_kib(record->rss_end_kib);
	detail->counter_start = checked_value(record->counter_start);
	detail->counter_end = checked_value(record->counter_end);
	return detail;
}

/* Returns a phase without a name if the record makes no sense. */
static struct phase read_phase(struct phase_reader *reader,
                               struct record_cursor *cursor)
{
	const struct pt_phase *record = cursor->fixed;
	struct run *run = reader->run;
	struct phase phase = blank_phase;

	phase.start_ns = cursor->time_ns;
	phase.wall_ns = checked_value(record->wall_ns);
	if (record->state == PT_WITHDRAWN || !known(phase.start_ns) ||
	    !known(phase.wall_ns) || !(phase.name = read_name(reader, cursor)))
		return blank_phase;
	if (record->state == PT_OPEN)
		phase.wall_ns = MAX(run_process(run, cursor->process)->end_ns -
		                            phase.start_ns,
		                    0);

	phase.unit = take_name(&run->strings, &cursor->rest);
	phase.args = read_arguments(reader, cursor);
	phase.detail = read_detail(run, record, phase.wall_ns);
	phase.summed_ns =
		(int64_t)MIN(record->summed_ns, (uint64_t)phase.wall_ns);
	phase.process = cursor->process;
	phase.thread = thread_of(reader, cursor, record->thread);
	phase.call = (uint32_t)(record->id % (UINT64_C(1) << PT_CALL_BITS));
	phase.unfinished = record->state != PT_CLOSED;
	return phase;
}

static bool is_final(unsigned state)
{
	return state == PT_CLOSED || state == PT_WITHDRAWN;
}

/*
 * A later record of a phase replaces the earlier one, so phases end up in the
 * order in which they ended. But a closed phase stays closed: a thread that
 * calls exit may report it as cut off just after its own thread closed it.
 */
void handle_phase(struct phase_reader *reader, struct record_cursor *cursor)
{
	const struct pt_phase *record = cursor->fixed;
	struct run *run = reader->run;
	uint32_t fresh = (uint32_t)reader->slots.count;

	if (record->state > PT_WITHDRAWN)
		return;

	uint32_t index = map_get_or_put(&reader->phases_by_id,
	                                image_key(cursor, record->id), fresh);
	if (index == fresh)
		VECTOR_PUSH(&reader->slots,
		            (struct phase_slot){ NONE, PT_OPEN });

	struct phase_slot *slot = &reader->slots.items[index];
	if (is_final(slot->state))
		return;
	if (slot->phase != NONE)
		run->phases.items[slot->phase].name = NULL;
	*slot = (struct phase_slot){ (uint32_t)run->phases.count,
		                     record->state };
	VECTOR_PUSH(&run->phases, read_phase(reader, cursor));
}

void handle_allocation(struct phase_reader *reader,
                       struct record_cursor *cursor)
{
	const struct pt_allocation *record = cursor->fixed;
	struct run *run = reader->run;
	uint32_t index =
		map_get(&reader->phases_by_id, image_key(cursor, record->id));

	if (index == NONE)
		return;

	struct phase *phase =
		&run->phases.items[reader->slots.items[index].phase];
	struct phase_detail *detail =
		arena_copy(&run->arena, phase->detail, sizeof *detail);
	detail->allocated_bytes = checked_value(record->bytes);
	phase->detail = detail;
}

static uint64_t name_key(uint32_t process, const char *name)
{
	return hash_combine(hash_combine(0, process), (uintptr_t)name);
}

void handle_retraction(struct phase_reader *reader,
                       struct record_cursor *cursor)
{
	map_put(&reader->retracted,
	        name_key(cursor->process, read_name(reader, cursor)), true);
}

static void fill_sum(struct run *run, struct phase *sum,
                     const struct pt_phase_sum *record)
{
	sum->count = (uint32_t)MIN(record->count, UINT32_MAX);
	sum->wall_ns = (int64_t)record->wall_ns;
	sum->self_ns = (int64_t)MIN(record->self_ns, record->wall_ns);
	sum->gc_ns = (int64_t)MIN(record->gc_ns, record->wall_ns);
	sum->summed = true;
	sum->recursive = record->recursive != 0;
	if (known(checked_value(record->counted))) {
		struct phase_detail *detail = new_detail(run);

		detail->counter_start = 0;
		detail->counter_end = (int64_t)record->counted;
		sum->detail = detail;
	}
}

void handle_phase_sum(struct phase_reader *reader, struct record_cursor *cursor)
{
	const struct pt_phase_sum *record = cursor->fixed;
	struct run *run = reader->run;
	struct bytes unread = cursor->rest;
	const char *symbol = take_string(&run->strings, &unread);

	if (!symbol || record->count == 0 ||
	    !known(checked_value(record->wall_ns)))
		return;

	uint32_t thread = thread_of(reader, cursor, record->thread);
	uint64_t key =
		hash_combine(image_key(cursor, (uintptr_t)symbol),
	                     (uint64_t)thread << 1 | (record->recursive != 0));
	uint32_t fresh = (uint32_t)run->phases.count;
	uint32_t index = map_get_or_put(&reader->sums, key, fresh);
	if (index == fresh)
		VECTOR_PUSH(&run->phases, blank_phase);

	struct phase *sum = &run->phases.items[index];
	if (record->count < sum->count)
		return;
	sum->name = read_name(reader, cursor);
	sum->process = cursor->process;
	sum->thread = thread;
	fill_sum(run, sum, record);
}

void handle_gc_pause(struct phase_reader *reader, struct record_cursor *cursor)
{
	const struct pt_gc_pause *record = cursor->fixed;
	struct gc_pause pause = { .process = cursor->process,
		                  .start_ns = cursor->time_ns,
		                  .wall_ns = checked_value(record->wall_ns) };

	pause.name = take_string(&reader->run->strings, &cursor->rest);
	pause.cause = take_name(&reader->run->strings, &cursor->rest);
	if (known(pause.start_ns) && known(pause.wall_ns) && pause.name)
		VECTOR_PUSH(&reader->run->gc_pauses, pause);
}

/* Drops the phases that were retracted, or lost their name to a later record.
 */
void finish_phases(struct phase_reader *reader)
{
	struct run *run = reader->run;
	struct map collectors = { 0 };
	size_t kept = 0;

	FOR_EACH (pause, &run->gc_pauses)
		map_put(&collectors, pause->process, pause->process);
	FOR_EACH (phase, &run->phases) {
		if (!phase->name ||
		    map_get(&reader->retracted,
		            name_key(phase->process, phase->name)) != NONE)
			continue;
		/* If no pause was recorded, GC time is unknown, not zero. */
		if (phase->summed &&
		    map_get(&collectors, phase->process) == NONE)
			phase->gc_ns = UNKNOWN;
		run->phases.items[kept++] = *phase;
	}
	run->phases.count = kept;
	map_release(&collectors);
}
