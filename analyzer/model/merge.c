#include "model/merge.h"

#include "base/text.h"
#include "model/nesting.h"

struct merge {
	struct run *into;
	const struct run *from;
	uint32_t first_process;
	uint32_t first_thread;
	uint32_t first_phase;
	uint32_t first_include;
	bool keeps_counter;
};

static uint32_t moved_id(uint32_t id, uint32_t first)
{
	return id == NONE ? NONE : id + first;
}

static const char *moved_text(const struct merge *merge, const char *text)
{
	return pool_intern(&merge->into->strings, text);
}

static const char *const *moved_list(const struct merge *merge,
                                     const char *const *list)
{
	size_t count = 0;

	if (!list)
		return NULL;
	while (list[count])
		count++;
	return run_strings(merge->into, list, count);
}

static struct process_extra *moved_extra(const struct merge *merge,
                                         const struct process_extra *extra)
{
	if (!extra)
		return NULL;

	struct process_extra *copy =
		arena_copy(&merge->into->arena, extra, sizeof *extra);
	copy->spawn_stack = moved_list(merge, extra->spawn_stack);
	if (!merge->keeps_counter)
		copy->counter_start = copy->counter_end = UNKNOWN;
	return copy;
}

static void move_process(const struct merge *merge, struct process process)
{
	uint32_t *ids[] = { &process.parent, &process.first_child,
		            &process.next_sibling, &process.successor };
	const char **texts[] = { &process.host, &process.exe,  &process.invoked,
		                 &process.cwd,  &process.tool, &process.unit };
	bool expanded = process.args != process.argv;

	for (size_t i = 0; i < COUNT_OF(ids); i++)
		*ids[i] = moved_id(*ids[i], merge->first_process);
	for (size_t i = 0; i < COUNT_OF(texts); i++)
		*texts[i] = moved_text(merge, *texts[i]);
	process.argv = moved_list(merge, process.argv);
	process.args =
		expanded ? moved_list(merge, process.args) : process.argv;
	process.extra = moved_extra(merge, process.extra);
	VECTOR_PUSH(&merge->into->processes, process);
}

static const struct phase_detail *
moved_detail(const struct merge *merge, const struct phase_detail *detail)
{
	if (detail == &blank_phase_detail)
		return detail;

	struct phase_detail *copy =
		arena_copy(&merge->into->arena, detail, sizeof *detail);
	if (!merge->keeps_counter)
		copy->counter_start = copy->counter_end = UNKNOWN;
	return copy;
}

static void move_phase(const struct merge *merge, struct phase phase)
{
	phase.name = moved_text(merge, phase.name);
	phase.args = moved_list(merge, phase.args);
	phase.unit = moved_text(merge, phase.unit);
	phase.detail = moved_detail(merge, phase.detail);
	phase.process = moved_id(phase.process, merge->first_process);
	phase.thread = moved_id(phase.thread, merge->first_thread);
	phase.parent = moved_id(phase.parent, merge->first_phase);
	VECTOR_PUSH(&merge->into->phases, phase);
}

static void move_include(const struct merge *merge, struct include include)
{
	include.path = moved_text(merge, include.path);
	include.unit = moved_text(merge, include.unit);
	include.process = moved_id(include.process, merge->first_process);
	include.includer = moved_id(include.includer, merge->first_include);
	VECTOR_PUSH(&merge->into->includes, include);
}

/* Of two results for one pattern, keeps the more successful status. */
static void move_marker(const struct merge *merge, struct marker marker)
{
	marker.pattern = moved_text(merge, marker.pattern);
	marker.reason = moved_text(merge, marker.reason);
	FOR_EACH (same, &merge->into->markers) {
		if (same->pattern != marker.pattern)
			continue;
		marker.calls = measure_add(marker.calls, same->calls);
		if (marker.status > same->status)
			*same = marker;
		same->calls = marker.calls;
		return;
	}
	VECTOR_PUSH(&merge->into->markers, marker);
}

static void move_graph(const struct merge *merge)
{
	struct run *into = merge->into;
	uint32_t first_target = (uint32_t)into->targets.count;

	FOR_EACH (target, &merge->from->targets) {
		struct target *copy = VECTOR_PUSH(&into->targets, *target);
		copy->name = moved_text(merge, copy->name);
		copy->dir = moved_text(merge, copy->dir);
		copy->tool += merge->first_process;
		copy->first_prerequisite += (uint32_t)into->prerequisites.count;
	}
	FOR_EACH (each, &merge->from->prerequisites)
		VECTOR_PUSH(&into->prerequisites, *each)->target +=
			first_target;
	FOR_EACH (job, &merge->from->jobs) {
		struct job *copy = VECTOR_PUSH(&into->jobs, *job);
		copy->process += merge->first_process;
		copy->target = moved_id(copy->target, first_target);
	}
	FOR_EACH (hint, &merge->from->hints) {
		struct hint *copy = VECTOR_PUSH(&into->hints, *hint);
		copy->process += merge->first_process;
		copy->input = moved_text(merge, copy->input);
	}
}

static void move_items(const struct merge *merge)
{
	struct run *into = merge->into;
	const struct run *from = merge->from;

	into->seeks_phases |= from->seeks_phases;
	FOR_EACH (process, &from->processes)
		move_process(merge, *process);
	FOR_EACH (phase, &from->phases)
		move_phase(merge, *phase);
	FOR_EACH (include, &from->includes)
		move_include(merge, *include);
	FOR_EACH (definition, &from->definitions.list)
		definitions_add(&into->definitions, &into->strings,
		                *definition);
	FOR_EACH (marker, &from->markers)
		move_marker(merge, *marker);
	FOR_EACH (thread, &from->threads) {
		struct thread *copy = VECTOR_PUSH(&into->threads, *thread);
		copy->process = moved_id(copy->process, merge->first_process);
		copy->name = moved_text(merge, copy->name);
	}
	FOR_EACH (pause, &from->gc_pauses) {
		struct gc_pause *copy = VECTOR_PUSH(&into->gc_pauses, *pause);
		copy->process = moved_id(copy->process, merge->first_process);
		copy->name = moved_text(merge, copy->name);
		copy->cause = moved_text(merge, copy->cause);
	}
	FOR_EACH (use, &from->file_accesses) {
		struct file_access *copy =
			VECTOR_PUSH(&into->file_accesses, *use);
		copy->process += merge->first_process;
		copy->path = moved_text(merge, copy->path);
	}
	FOR_EACH (sample, &from->samples)
		VECTOR_PUSH(&into->samples, *sample)->process +=
			merge->first_process;
}

/*
 * A run has one counter, the first seen. Returns false if `from` has another.
 */
static bool share_counter(struct run *into, const struct run *from)
{
	if (!into->counter)
		into->counter = pool_intern(&into->strings, from->counter);
	if (!from->counter || text_equal(into->counter, from->counter))
		return true;
	run_note(into, "Counts of %s are left out: other files count %s.",
	         from->counter, into->counter);
	return false;
}

struct run_part run_whole(const struct run *run)
{
	return (struct run_part){
		.processes.end = (uint32_t)run->processes.count,
		.threads.end = (uint32_t)run->threads.count,
		.phases.end = (uint32_t)run->phases.count,
		.includes.end = (uint32_t)run->includes.count,
		.gc_pauses.end = (uint32_t)run->gc_pauses.count,
		.samples.end = (uint32_t)run->samples.count,
	};
}

struct run_part run_append(struct run *into, struct run *from)
{
	struct run_part before = run_whole(into);
	struct merge merge = {
		.into = into,
		.from = from,
		.first_process = before.processes.end,
		.first_thread = before.threads.end,
		.first_phase = before.phases.end,
		.first_include = before.includes.end,
		.keeps_counter = share_counter(into, from),
	};

	move_items(&merge);
	move_graph(&merge);
	into->image_ids = NULL;
	FOR_EACH (note, &from->notes)
		run_note(into, "%s", *note);
	run_free(from);

	struct run_part part = run_whole(into);
	part.processes.first = before.processes.end;
	part.threads.first = before.threads.end;
	part.phases.first = before.phases.end;
	part.includes.first = before.includes.end;
	part.gc_pauses.first = before.gc_pauses.end;
	part.samples.first = before.samples.end;
	return part;
}

static void shift(int64_t *time_ns, int64_t by_ns)
{
	if (known(*time_ns))
		*time_ns = MIN(measure_add(*time_ns, by_ns), MEASURE_LIMIT);
}

void run_shift(struct run *run, const struct run_part *part, int64_t by_ns)
{
	if (by_ns == 0)
		return;
	FOR_IDS (id, part->processes) {
		shift(&run->processes.items[id].start_ns, by_ns);
		shift(&run->processes.items[id].end_ns, by_ns);
	}
	FOR_IDS (id, part->phases)
		shift(&run->phases.items[id].start_ns, by_ns);
	FOR_IDS (id, part->gc_pauses)
		shift(&run->gc_pauses.items[id].start_ns, by_ns);
	FOR_IDS (id, part->samples)
		shift(&run->samples.items[id].time_ns, by_ns);
}

void run_assign(struct run *run, const struct run_part *part, uint32_t process)
{
	FOR_IDS (id, part->threads)
		run->threads.items[id].process = process;
	FOR_IDS (id, part->phases)
		run->phases.items[id].process = process;
	FOR_IDS (id, part->includes)
		run->includes.items[id].process = process;
	FOR_IDS (id, part->gc_pauses)
		run->gc_pauses.items[id].process = process;
}

void run_unify_threads(struct run *run)
{
	uint32_t *ids = threads_identify(run);
	uint32_t kept = 0;

	for (uint32_t id = 0; id < run->threads.count; id++) {
		if (ids[id] == id)
			run->threads.items[kept] = run->threads.items[id];
		ids[id] = ids[id] == id ? kept++ : ids[ids[id]];
	}
	run->threads.count = kept;
	FOR_EACH (phase, &run->phases) {
		if (phase->thread != NONE)
			phase->thread = ids[phase->thread];
	}
	free(ids);
}

static int compare_samples(const void *left, const void *right)
{
	const struct memory_sample *a = left, *b = right;

	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
	                                : COMPARE(a->process, b->process);
}

void run_sort_samples(struct run *run)
{
	VECTOR_SORT(&run->samples, compare_samples);
}
