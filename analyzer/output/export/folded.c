/* One line for each stack of tools, units and phases, with its self time. */

#include "output/export/export.h"

#include "analysis/totals/times.h"
#include "base/escape.h"
#include "base/hash.h"
#include "base/memory.h"
#include "output/export/slices.h"

#include <ctype.h>
#include <inttypes.h>

/*
 * Every line repeats its whole stack, so the depth is limited. The time of
 * deeper frames goes to the deepest frame shown.
 */
enum {
	MAX_FRAMES = 256
};

struct frame {
	const char *name;
	int64_t self_ns;
	uint32_t caller; /* NONE for the root, which has no name */
	uint32_t depth;
};

struct call_tree {
	const struct export_job *job;
	const struct run *run;
	VECTOR(struct frame) frames;
	struct map callees; /* by caller and name */
	struct slices slices;
	struct times times; /* minus the time in phases */

	/* Frame indices, by process or phase. 0 means not yet assigned. */
	uint32_t *tool_frames;
	uint32_t *unit_frames;
	uint32_t *phase_frames;
	int64_t *waits_ns; /* by phase: time spent waiting for children */
	bool many_hosts;
};

/* Finds or adds the frame called `name` under `caller`. */
static uint32_t callee(struct call_tree *tree, uint32_t caller,
                       const char *name)
{
	uint32_t depth = tree->frames.items[caller].depth;
	uint32_t fresh = (uint32_t)tree->frames.count;

	if (!name || depth == MAX_FRAMES)
		return caller;

	uint32_t frame = map_get_or_put(&tree->callees,
	                                hash_string(caller, name), fresh);
	if (frame == fresh)
		VECTOR_PUSH(&tree->frames,
		            (struct frame){ name, 0, caller, depth + 1 });
	return frame;
}

static void charge(struct call_tree *tree, uint32_t frame, int64_t ns)
{
	int64_t *self_ns = &tree->frames.items[frame].self_ns;

	if (ns > 0)
		*self_ns = measure_add(*self_ns, ns);
}

static uint32_t phase_callee(struct call_tree *tree, const struct phase *phase)
{
	uint32_t caller = 0;

	if (phase->parent != NONE)
		caller = tree->phase_frames[phase->parent];
	else if (phase->process != NONE)
		caller = tree->unit_frames[phase->process];

	if (phase->overlaps)
		caller = callee(tree, caller, "(overlapping)");
	if (caller != 0 && !export_lists(tree->job, phase->wall_ns))
		return caller;
	return callee(tree, caller, phase->name);
}

/* Call fold_process() for the phase's process first. */
static uint32_t phase_frame(struct call_tree *tree, uint32_t id)
{
	const struct phase *phases = tree->run->phases.items;
	VECTOR(uint32_t) missing = { 0 };

	for (uint32_t at = id; at != NONE && !tree->phase_frames[at];
	     at = phases[at].parent)
		VECTOR_PUSH(&missing, at);
	while (missing.count > 0) {
		uint32_t at = missing.items[--missing.count];
		tree->phase_frames[at] = phase_callee(tree, &phases[at]);
	}
	VECTOR_RELEASE(&missing);
	return tree->phase_frames[id];
}

static uint32_t process_caller(struct call_tree *tree, uint32_t id)
{
	const struct process *process = run_process(tree->run, id);
	const struct slice *slices = tree->slices.list.items;
	uint32_t outer = slices[id].outer;

	if (outer != NONE && slices[outer].kind == SLICE_PHASE) {
		uint32_t phase = slices[outer].subject;

		tree->waits_ns[phase] += process_wall_ns(process);
		if (!process->in_place)
			return phase_frame(tree, phase);
	}
	if (process->parent != NONE)
		return tree->tool_frames[process->parent];
	return tree->many_hosts ? callee(tree, 0, host_of(tree->run, id)) : 0;
}

static void fold_process(struct call_tree *tree, uint32_t id)
{
	const struct process *process = run_process(tree->run, id);
	uint32_t frame = process_caller(tree, id);
	bool listed = process->parent == NONE ||
	              export_lists(tree->job, process_wall_ns(process));
	bool delegates = process->role == ROLE_BUILD ||
	                 process->role == ROLE_SHELL ||
	                 process->role == ROLE_DRIVER;

	if (listed)
		frame = callee(tree, frame, process->tool);
	tree->tool_frames[id] = frame;
	tree->unit_frames[id] = listed && !delegates
	                                ? callee(tree, frame, process->unit)
	                                : frame;
}

/* For each phase, whether it ran off the main thread. Release with free(). */
static bool *find_parallel_phases(const struct call_tree *tree)
{
	bool *parallel = ALLOCATE(bool, tree->run->phases.count);
	bool beside = false;

	for (size_t i = 0; i < tree->slices.list.count; i++) {
		const struct slice *slice =
			&tree->slices.list.items[tree->slices.order[i]];

		if (slice->outer == NONE)
			beside = slice->kind != SLICE_PROCESS;
		if (slice->kind == SLICE_PHASE)
			parallel[slice->subject] = beside;
	}
	return parallel;
}

/* Some profiles have no self time, and some only CPU time. */
static int64_t own_time_ns(const struct phase *phase)
{
	int64_t total_ns = known_or(phase->wall_ns, phase->detail->cpu_ns);

	return known_or(phase->self_ns, known_or(total_ns, 0));
}

static void fold_phases(struct call_tree *tree)
{
	bool *parallel = find_parallel_phases(tree);

	for (uint32_t id = 0; id < tree->run->phases.count; id++) {
		const struct phase *phase = &tree->run->phases.items[id];
		int64_t ns = MAX(own_time_ns(phase) - tree->waits_ns[id], 0);

		charge(tree, phase_frame(tree, id), ns);
		if (phase->process == NONE || parallel[id])
			continue;

		int64_t *left_ns = &tree->times.of[phase->process].self_ns;
		*left_ns -= MIN(ns, *left_ns);
	}
	free(parallel);
}

/*
 * Readers split frames at semicolons, and take a final number for the count, so
 * we replace ";" by ":" and the space before a final number by "_".
 */
static void add_name(struct buffer *line, const char *name)
{
	size_t start = line->size;

	add_escaped(line, *name ? name : "(unnamed)");
	for (char *at = line->data + start; *at; at++) {
		if (*at == ';')
			*at = ':';
	}

	char *last = line->data + line->size - 1;
	while (last > line->data + start &&
	       (isdigit((unsigned char)*last) || *last == '.'))
		last--;
	if (*last == ' ')
		*last = '_';
}

static void add_stack(struct buffer *line, const struct frame *frames,
                      uint32_t frame)
{
	const char *names[MAX_FRAMES];
	size_t count = 0;

	for (; frame != 0; frame = frames[frame].caller)
		names[count++] = frames[frame].name;
	while (count-- > 0) {
		add_name(line, names[count]);
		buffer_add_char(line, count > 0 ? ';' : ' ');
	}
}

static void write_stacks(const struct call_tree *tree)
{
	struct buffer line = { 0 };

	for (uint32_t id = 1; id < tree->frames.count; id++) {
		int64_t self_ns = tree->frames.items[id].self_ns;

		if (self_ns == 0)
			continue;
		buffer_truncate(&line, 0);
		add_stack(&line, tree->frames.items, id);
		fprintf(tree->job->out, "%s%" PRId64 "\n", line.data, self_ns);
	}
	buffer_release(&line);
}

static void release_tree(struct call_tree *tree)
{
	VECTOR_RELEASE(&tree->frames);
	map_release(&tree->callees);
	slices_release(&tree->slices);
	times_release(&tree->times);
	free(tree->tool_frames);
	free(tree->unit_frames);
	free(tree->phase_frames);
	free(tree->waits_ns);
}

static void write_folded(const struct export_job *job)
{
	const struct run *run = job->run;
	struct call_tree tree = {
		.job = job,
		.run = run,
		.slices = slices_of(run),
		.times = times_measure(run),
		.tool_frames = ALLOCATE(uint32_t, run->processes.count),
		.unit_frames = ALLOCATE(uint32_t, run->processes.count),
		.phase_frames = ALLOCATE(uint32_t, run->phases.count),
		.waits_ns = ALLOCATE(int64_t, run->phases.count),
	};

	VECTOR_PUSH(&tree.frames, (struct frame){ .caller = NONE });
	for (uint32_t id = 0; id < run->processes.count; id++)
		tree.many_hosts |= host_of(run, id) != host_of(run, 0);
	for (uint32_t id = 0; id < run->processes.count; id++)
		fold_process(&tree, id);
	fold_phases(&tree);
	for (uint32_t id = 0; id < run->processes.count; id++)
		charge(&tree, tree.unit_frames[id], tree.times.of[id].self_ns);

	write_stacks(&tree);
	release_tree(&tree);
}

const struct export_format export_folded = {
	.summary = "stacks for flame graphs",
	.extensions = { ".folded", ".collapsed" },
	.write = write_folded,
};
