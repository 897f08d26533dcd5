#include "trace/inner_reader.h"

#include "base/text.h"
#include "io/demangle.h"

static uint32_t thread_of(struct inner_reader *reader,
                          const struct inner_item *item, uint32_t number)
{
	struct run *run = reader->run;
	uint32_t fresh = (uint32_t)run->threads.count;
	uint32_t thread = map_get_or_put(&reader->threads,
	                                 inner_key(item, number), fresh);

	if (thread == fresh)
		VECTOR_PUSH(&run->threads,
		            (struct thread){ .process = item->process,
		                             .name = pool_intern(&run->strings,
		                                                 "thread"),
		                             .run_ns = UNKNOWN });
	return thread;
}

void inner_thread(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_thread *record = item->fixed;
	uint32_t id = thread_of(reader, item, record->thread);
	struct thread *thread = &reader->run->threads.items[id];
	const char *name = inner_string(reader, item);

	thread->tid = record->tid;
	if (name && *name)
		thread->name = name;
}

/* A marker without a label goes by its symbol. */
static const char *read_name(struct inner_reader *reader,
                             struct inner_item *item)
{
	struct run *run = reader->run;
	const char *name = inner_string(reader, item);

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

static const char *const *read_arguments(struct inner_reader *reader,
                                         struct inner_item *item)
{
	reader->arguments.count = 0;
	for (const char *text; (text = inner_string(reader, item));)
		VECTOR_PUSH(&reader->arguments, text);
	return run_strings(reader->run, reader->arguments.items,
	                   reader->arguments.count);
}

static int64_t bytes_of(uint32_t kib)
{
	return kib == PT_UNKNOWN ? UNKNOWN : (int64_t)kib * 1024;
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

	detail->cpu_ns = inner_value(record->cpu_ns);
	detail->user_ns = inner_value(record->user_ns);
	if (known(detail->cpu_ns))
		detail->idle_ns = MAX(wall_ns - detail->cpu_ns, 0);
	detail->rss_start_bytes = bytes_of(record->rss_start_kib);
	detail->rss_end_bytes = bytes_of(record->rss_end_kib);
	detail->counter_start = inner_value(record->counter_start);
	detail->counter_end = inner_value(record->counter_end);
	return detail;
}

/* Returns a phase without a name if the record makes no sense. */
static struct phase read_phase(struct inner_reader *reader,
                               struct inner_item *item)
{
	const struct pt_phase *record = item->fixed;
	struct run *run = reader->run;
	struct phase phase = blank_phase;

	phase.start_ns = inner_time(reader, item);
	phase.wall_ns = inner_value(record->wall_ns);
	if (record->state == PT_WITHDRAWN || !known(phase.start_ns) ||
	    !known(phase.wall_ns) || !(phase.name = read_name(reader, item)))
		return blank_phase;
	if (record->state == PT_OPEN)
		phase.wall_ns = MAX(run_process(run, item->process)->end_ns -
		                            phase.start_ns,
		                    0);

	const char *unit = inner_string(reader, item);
	phase.unit = unit && *unit ? unit : NULL;
	phase.args = read_arguments(reader, item);
	phase.detail = read_detail(run, record, phase.wall_ns);
	phase.summed_ns =
		(int64_t)MIN(record->summed_ns, (uint64_t)phase.wall_ns);
	phase.process = item->process;
	phase.thread = thread_of(reader, item, record->thread);
	phase.call = (uint32_t)(record->id % (UINT64_C(1) << PT_CALL_BITS));
	phase.unfinished = record->state != PT_CLOSED;
	return phase;
}

static bool is_final(unsigned state)
{
	return state == PT_CLOSED || state == PT_WITHDRAWN;
}

/*
 * An exiting thread can call a phase cut off just after its own thread closed
 * it. Each takes the place of its last record, so they are listed as they
 * ended.
 */
void inner_phase(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_phase *record = item->fixed;
	struct run *run = reader->run;
	uint32_t fresh = (uint32_t)reader->states.count;

	if (record->state > PT_WITHDRAWN)
		return;

	uint32_t index = map_get_or_put(&reader->listed,
	                                inner_key(item, record->id), fresh);
	if (index == fresh)
		VECTOR_PUSH(&reader->states,
		            (struct open_phase){ NONE, PT_OPEN });

	struct open_phase *known_as = &reader->states.items[index];
	if (is_final(known_as->state))
		return;
	if (known_as->phase != NONE)
		run->phases.items[known_as->phase].name = NULL;
	*known_as = (struct open_phase){ (uint32_t)run->phases.count,
		                         record->state };
	VECTOR_PUSH(&run->phases, read_phase(reader, item));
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
	if (known(inner_value(record->counted))) {
		struct phase_detail *detail = new_detail(run);

		detail->counter_start = 0;
		detail->counter_end = (int64_t)record->counted;
		sum->detail = detail;
	}
}

void inner_sum(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_phase_sum *record = item->fixed;
	struct run *run = reader->run;
	struct inner_item unread = *item;
	const char *symbol = inner_string(reader, &unread);

	if (!symbol || record->count == 0 ||
	    !known(inner_value(record->wall_ns)))
		return;

	uint32_t thread = thread_of(reader, item, record->thread);
	uint64_t key =
		hash_combine(inner_key(item, (uintptr_t)symbol),
	                     (uint64_t)thread << 1 | (record->recursive != 0));
	uint32_t fresh = (uint32_t)run->phases.count;
	uint32_t index = map_get_or_put(&reader->sums, key, fresh);
	if (index == fresh)
		VECTOR_PUSH(&run->phases, blank_phase);

	struct phase *sum = &run->phases.items[index];
	if (record->count < sum->count)
		return;
	sum->name = read_name(reader, item);
	sum->process = item->process;
	sum->thread = thread;
	fill_sum(run, sum, record);
}

void inner_gc_pause(struct inner_reader *reader, struct inner_item *item)
{
	const struct pt_gc_pause *record = item->fixed;
	struct gc_pause pause = { .process = item->process,
		                  .start_ns = inner_time(reader, item),
		                  .wall_ns = inner_value(record->wall_ns) };

	pause.name = inner_string(reader, item);
	pause.cause = inner_string(reader, item);
	if (pause.cause && !*pause.cause)
		pause.cause = NULL;
	if (known(pause.start_ns) && known(pause.wall_ns) && pause.name)
		VECTOR_PUSH(&reader->run->gc_pauses, pause);
}

/* Drops the phases that were replaced or withdrawn: those without a name. */
void inner_finish_phases(struct inner_reader *reader)
{
	struct run *run = reader->run;
	struct map collectors = { 0 };
	size_t kept = 0;

	FOR_EACH (pause, &run->gc_pauses)
		map_put(&collectors, pause->process, pause->process);
	FOR_EACH (phase, &run->phases) {
		if (!phase->name)
			continue;
		/* No pause is no evidence that the program does not collect. */
		if (phase->summed &&
		    map_get(&collectors, phase->process) == NONE)
			phase->gc_ns = UNKNOWN;
		run->phases.items[kept++] = *phase;
	}
	run->phases.count = kept;
	map_release(&collectors);
}
