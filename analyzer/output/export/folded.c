/* One line for each stack of tools, units and phases, with its self time. */

#include "output/export/export.h"

#include "analysis/totals/times.h"
#include "base/hash.h"
#include "base/memory.h"
#include "output/export/slices.h"
#include "output/text/escape.h"

#include <ctype.h>
#include <inttypes.h>

/* Every line repeats its stack, so deeper frames count for the last one. */
enum {
	MAX_FRAMES = 256
};

struct frame {
	const char *name;
	int64_t self_ns;
	uint32_t caller; /* NONE for the root, which has no name */
	uint32_t depth;
};

struct folder {
	const struct export_job *job;
	const struct run *run;
	VECTOR(struct frame) frames;
	struct map callees; /* by caller and name */
	struct slices slices;
	struct times times; /* less what phases account for */

	/* The frames of each process, and of each phase once it is found. */
	uint32_t *tool_frames;
	uint32_t *unit_frames;
	uint32_t *phase_frames;
	int64_t *waits_ns; /* by phase: for the children that ran in it */
	bool many_hosts;
};

static uint32_t call(struct folder *folder, uint32_t caller, const char *name)
{
	uint32_t depth = folder->frames.items[caller].depth;
	uint32_t fresh = (uint32_t)folder->frames.count;

	if (!name || depth == MAX_FRAMES)
		return caller;

	uint32_t frame = map_get_or_put(&folder->callees,
	                                hash_string(caller, name), fresh);
	if (frame == fresh)
		VECTOR_PUSH(&folder->frames,
		            (struct frame){ name, 0, caller, depth + 1 });
	return frame;
}

static void charge(struct folder *folder, uint32_t frame, int64_t ns)
{
	int64_t *self_ns = &folder->frames.items[frame].self_ns;

	if (ns > 0)
		*self_ns = measure_add(*self_ns, ns);
}

static uint32_t phase_callee(struct folder *folder, const struct phase *phase)
{
	uint32_t caller = 0;

	if (phase->parent != NONE)
		caller = folder->phase_frames[phase->parent];
	else if (phase->process != NONE)
		caller = folder->unit_frames[phase->process];

	if (phase->overlaps)
		caller = call(folder, caller, "(overlapping)");
	if (caller != 0 && !export_lists(folder->job, phase->wall_ns))
		return caller;
	return call(folder, caller, phase->name);
}

/* The frame of the phase's process must be known. */
static uint32_t phase_frame(struct folder *folder, uint32_t id)
{
	const struct phase *phases = folder->run->phases.items;
	VECTOR(uint32_t) missing = { 0 };

	for (uint32_t at = id; at != NONE && !folder->phase_frames[at];
	     at = phases[at].parent)
		VECTOR_PUSH(&missing, at);
	while (missing.count > 0) {
		uint32_t at = missing.items[--missing.count];
		folder->phase_frames[at] = phase_callee(folder, &phases[at]);
	}
	VECTOR_RELEASE(&missing);
	return folder->phase_frames[id];
}

static uint32_t process_caller(struct folder *folder, uint32_t id)
{
	const struct process *process = run_process(folder->run, id);
	const struct slice *slices = folder->slices.list.items;
	uint32_t outer = slices[id].outer;

	if (outer != NONE && slices[outer].kind == SLICE_PHASE) {
		uint32_t phase = slices[outer].subject;

		folder->waits_ns[phase] += process_wall_ns(process);
		if (!process->in_place)
			return phase_frame(folder, phase);
	}
	if (process->parent != NONE)
		return folder->tool_frames[process->parent];
	return folder->many_hosts ? call(folder, 0, host_of(folder->run, id))
	                          : 0;
}

static void fold_process(struct folder *folder, uint32_t id)
{
	const struct process *process = run_process(folder->run, id);
	uint32_t frame = process_caller(folder, id);
	bool listed = process->parent == NONE ||
	              export_lists(folder->job, process_wall_ns(process));
	bool delegates = process->role == ROLE_BUILD ||
	                 process->role == ROLE_SHELL ||
	                 process->role == ROLE_DRIVER;

	if (listed)
		frame = call(folder, frame, process->tool);
	folder->tool_frames[id] = frame;
	folder->unit_frames[id] = listed && !delegates
	                                  ? call(folder, frame, process->unit)
	                                  : frame;
}

/* By phase: whether it ran beside its process's main thread. Use free(). */
static bool *find_parallel_phases(const struct folder *folder)
{
	bool *parallel = ALLOCATE(bool, folder->run->phases.count);
	bool beside = false;

	for (size_t i = 0; i < folder->slices.list.count; i++) {
		const struct slice *slice =
			&folder->slices.list.items[folder->slices.order[i]];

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

static void fold_phases(struct folder *folder)
{
	bool *parallel = find_parallel_phases(folder);

	for (uint32_t id = 0; id < folder->run->phases.count; id++) {
		const struct phase *phase = &folder->run->phases.items[id];
		int64_t ns = MAX(own_time_ns(phase) - folder->waits_ns[id], 0);

		charge(folder, phase_frame(folder, id), ns);
		if (phase->process == NONE || parallel[id])
			continue;

		int64_t *left_ns = &folder->times.of[phase->process].self_ns;
		*left_ns -= MIN(ns, *left_ns);
	}
	free(parallel);
}

/* A semicolon would end the frame, and a last word of digits be its count. */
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

static void write_stacks(const struct folder *folder)
{
	struct buffer line = { 0 };

	for (uint32_t id = 1; id < folder->frames.count; id++) {
		int64_t self_ns = folder->frames.items[id].self_ns;

		if (self_ns == 0)
			continue;
		buffer_truncate(&line, 0);
		add_stack(&line, folder->frames.items, id);
		fprintf(folder->job->out, "%s%" PRId64 "\n", line.data,
		        self_ns);
	}
	buffer_release(&line);
}

static void release_folder(struct folder *folder)
{
	VECTOR_RELEASE(&folder->frames);
	map_release(&folder->callees);
	slices_release(&folder->slices);
	times_release(&folder->times);
	free(folder->tool_frames);
	free(folder->unit_frames);
	free(folder->phase_frames);
	free(folder->waits_ns);
}

void export_folded(const struct export_job *job)
{
	const struct run *run = job->run;
	struct folder folder = {
		.job = job,
		.run = run,
		.slices = slices_of(run),
		.times = times_measure(run),
		.tool_frames = ALLOCATE(uint32_t, run->processes.count),
		.unit_frames = ALLOCATE(uint32_t, run->processes.count),
		.phase_frames = ALLOCATE(uint32_t, run->phases.count),
		.waits_ns = ALLOCATE(int64_t, run->phases.count),
	};

	VECTOR_PUSH(&folder.frames, (struct frame){ .caller = NONE });
	for (uint32_t id = 0; id < run->processes.count; id++)
		folder.many_hosts |= host_of(run, id) != host_of(run, 0);
	for (uint32_t id = 0; id < run->processes.count; id++)
		fold_process(&folder, id);
	fold_phases(&folder);
	for (uint32_t id = 0; id < run->processes.count; id++)
		charge(&folder, folder.unit_frames[id],
		       folder.times.of[id].self_ns);

	write_stacks(&folder);
	release_folder(&folder);
}
