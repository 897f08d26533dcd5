#include "model/run.h"

#include "base/buffer.h"
#include "base/memory.h"

const char *const no_strings[] = { NULL };

const struct process blank_process = {
	.parent = NONE,
	.first_child = NONE,
	.next_sibling = NONE,
	.successor = NONE,
	.argv = no_strings,
	.args = no_strings,
	.cpu_ns = UNKNOWN,
	.user_ns = UNKNOWN,
	.cpu_wait_ns = UNKNOWN,
	.max_rss_bytes = UNKNOWN,
	.anonymous_bytes = UNKNOWN,
	.file_bytes = UNKNOWN,
	.parent_rss_bytes = UNKNOWN,
	.parent_anonymous_bytes = UNKNOWN,
	.parent_rss_end_bytes = UNKNOWN,
	.exit_code = -1,
};

const struct phase_detail blank_phase_detail = {
	.cpu_ns = UNKNOWN,
	.user_ns = UNKNOWN,
	.idle_ns = UNKNOWN,
	.allocated_bytes = UNKNOWN,
	.heap_bytes = UNKNOWN,
	.retained_bytes = UNKNOWN,
	.rss_start_bytes = UNKNOWN,
	.rss_end_bytes = UNKNOWN,
	.counter_start = UNKNOWN,
	.counter_end = UNKNOWN,
};

const struct phase blank_phase = {
	.args = no_strings,
	.detail = &blank_phase_detail,
	.start_ns = UNKNOWN,
	.wall_ns = UNKNOWN,
	.self_ns = UNKNOWN,
	.gc_ns = UNKNOWN,
	.process = NONE,
	.thread = NONE,
	.parent = NONE,
	.count = 1,
};

struct run *run_new(const char *source)
{
	struct run *run = ALLOCATE(struct run, 1);

	run->source = pool_intern(&run->strings, source);
	run->command = no_strings;
	run->unix_ns = UNKNOWN;
	run->monotonic_ns = UNKNOWN;
	run->uid = UNKNOWN;
	run->wall_ns = UNKNOWN;
	run->cpu_ns = UNKNOWN;
	run->machine = unknown_machine;
	run->exit_code = -1;
	return run;
}

void run_free(struct run *run)
{
	if (!run)
		return;

	VECTOR_RELEASE(&run->processes);
	VECTOR_RELEASE(&run->threads);
	VECTOR_RELEASE(&run->phases);
	VECTOR_RELEASE(&run->includes);
	VECTOR_RELEASE(&run->targets);
	VECTOR_RELEASE(&run->prerequisites);
	VECTOR_RELEASE(&run->jobs);
	VECTOR_RELEASE(&run->hints);
	definitions_release(&run->definitions);
	VECTOR_RELEASE(&run->gc_pauses);
	VECTOR_RELEASE(&run->markers);
	VECTOR_RELEASE(&run->file_accesses);
	VECTOR_RELEASE(&run->samples);
	VECTOR_RELEASE(&run->attachments);
	VECTOR_RELEASE(&run->template_places);
	VECTOR_RELEASE(&run->notes);
	arena_release(&run->arena);
	pool_release(&run->strings);
	free(run);
}

const char *const *run_strings(struct run *run, const char *const *strings,
                               size_t count)
{
	if (count == 0)
		return no_strings;

	const char **list = ARENA_NEW(&run->arena, const char *, count + 1);
	for (size_t i = 0; i < count; i++)
		list[i] = pool_intern(&run->strings, strings[i]);
	return list;
}

void run_note(struct run *run, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list args;

	va_start(args, format);
	buffer_vformat(&text, format, args);
	va_end(args);

	/* Text that is new to the pool is new to the notes. */
	size_t pooled = run->strings.count;
	const char *sentence = pool_intern(&run->strings, buffer_text(&text));
	buffer_release(&text);
	if (run->strings.count == pooled) {
		FOR_EACH (note, &run->notes) {
			if (*note == sentence)
				return;
		}
	}
	VECTOR_PUSH(&run->notes, sentence);
}

struct process_extra *run_process_extra(struct run *run, uint32_t process)
{
	struct process_extra **extra = &run->processes.items[process].extra;

	if (!*extra) {
		*extra = ARENA_NEW(&run->arena, struct process_extra, 1);
		**extra = (struct process_extra){ .counter_start = UNKNOWN,
			                          .counter_end = UNKNOWN };
	}
	return *extra;
}

void run_link_processes(struct run *run)
{
	FOR_EACH (process, &run->processes)
		process->first_child = process->successor = NONE;

	for (uint32_t id = (uint32_t)run->processes.count; id-- > 0;) {
		struct process *process = &run->processes.items[id];
		struct process *parent = run_process(run, process->parent);

		process->next_sibling = parent ? parent->first_child : NONE;
		if (!parent)
			continue;
		parent->first_child = id;
		if (process->in_place)
			parent->successor = id;
	}
}
