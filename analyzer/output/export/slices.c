#include "output/export/slices.h"

#include "base/memory.h"
#include "model/nesting.h"

/* A stretch of the slices, or of the sorted phases. */
struct range {
	uint32_t first;
	uint32_t end;
};

struct builder {
	const struct run *run;
	struct slices slices;
	VECTOR(const struct phase *) phases; /* by process, thread and start */
	struct range *main_phases;           /* the slices of each process */
};

static int compare_phases(const void *left, const void *right)
{
	const struct phase *a = *(const struct phase *const *)left;
	const struct phase *b = *(const struct phase *const *)right;

	if (a->process != b->process)
		return COMPARE(a->process, b->process);
	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	if (a->wall_ns != b->wall_ns)
		return COMPARE(b->wall_ns, a->wall_ns);
	/* Of two that coincide, the inner one has all the self time. */
	if (a->self_ns != b->self_ns)
		return COMPARE(a->self_ns, b->self_ns);
	return COMPARE(a, b);
}

static uint32_t add_slice(struct builder *builder, struct slice slice)
{
	VECTOR_PUSH(&builder->slices.list, slice);
	return (uint32_t)builder->slices.list.count - 1;
}

/* The sorted phases from `first` on that share its thread. */
static struct range thread_at(const struct builder *builder, uint32_t first)
{
	const struct phase **phases = builder->phases.items;
	uint32_t end = first + 1;

	while (end < builder->phases.count &&
	       phases[end]->process == phases[first]->process &&
	       phases[end]->thread == phases[first]->thread)
		end++;
	return (struct range){ first, end };
}

static struct slice thread_slice(const struct builder *builder,
                                 struct range thread)
{
	const struct phase **phases = builder->phases.items;
	const struct phase *first = phases[thread.first];
	struct slice slice = {
		first->start_ns,
		first->start_ns,
		first->thread,
		first->process,
		NONE,
		SLICE_THREAD,
	};

	for (uint32_t i = thread.first; i < thread.end; i++)
		slice.end_ns = MAX(slice.end_ns, phase_end_ns(phases[i]));
	return slice;
}

/* How good a thread's claim is to be drawn in its process: -1 for none. */
static int64_t claim_to_be_main(const struct run *run, struct slice thread)
{
	const struct process *process = run_process(run, thread.process);

	if (!process || thread.start_ns < process->start_ns ||
	    thread.end_ns > process->end_ns)
		return -1;
	if (thread.subject != NONE &&
	    run->threads.items[thread.subject].tid == process->pid)
		return INT64_MAX;
	return thread.end_ns - thread.start_ns;
}

/* The innermost slice, from `slice` up to `top`, that is open at `time_ns`. */
static uint32_t open_at(const struct slices *slices, uint32_t slice,
                        uint32_t top, int64_t time_ns)
{
	while (slice != top && slices->list.items[slice].end_ns <= time_ns)
		slice = slices->list.items[slice].outer;
	return slice;
}

/* Adds one thread's phases inside the slice `top`, which spans them all. */
static void add_phases(struct builder *builder, struct range thread,
                       uint32_t top)
{
	uint32_t open = top;

	for (uint32_t i = thread.first; i < thread.end; i++) {
		const struct phase *phase = builder->phases.items[i];
		open = open_at(&builder->slices, open, top, phase->start_ns);

		bool fits = phase_end_ns(phase) <=
		            builder->slices.list.items[open].end_ns;
		struct slice slice = {
			.start_ns = phase->start_ns,
			.end_ns = phase_end_ns(phase),
			.subject =
				(uint32_t)(phase - builder->run->phases.items),
			.process = phase->process,
			.outer = fits ? open : NONE,
			.kind = SLICE_PHASE,
		};
		uint32_t added = add_slice(builder, slice);
		if (fits)
			open = added;
	}
}

/* Adds the threads of the process at `first`, and returns where they end. */
static uint32_t add_threads(struct builder *builder, uint32_t first)
{
	uint32_t process = builder->phases.items[first]->process;
	uint32_t end = first, main = NONE;
	int64_t best_claim = -1;

	while (end < builder->phases.count &&
	       builder->phases.items[end]->process == process) {
		struct range thread = thread_at(builder, end);
		int64_t claim = claim_to_be_main(builder->run,
		                                 thread_slice(builder, thread));
		if (claim > best_claim)
			best_claim = claim, main = end;
		end = thread.end;
	}

	while (first < end) {
		struct range thread = thread_at(builder, first);
		uint32_t next = (uint32_t)builder->slices.list.count;

		if (first == main)
			builder->main_phases[process] =
				(struct range){ next, next + thread.end -
				                              thread.first };
		else
			add_slice(builder, thread_slice(builder, thread));
		add_phases(builder, thread, first == main ? process : next);
		first = thread.end;
	}
	return end;
}

static bool runs_one_at_a_time(const struct builder *builder,
                               const struct process *parent)
{
	int64_t busy_until = INT64_MIN;

	FOR_EACH_CHILD (child, builder->run, parent) {
		if (child->in_place)
			continue;
		if (child->start_ns < busy_until)
			return false;
		busy_until =
			builder->slices
				.chain_ends[process_id(builder->run, child)];
	}
	return true;
}

/* Puts each child in the innermost phase around it, unless it crosses one. */
static void nest_children(struct builder *builder, uint32_t parent)
{
	const struct run *run = builder->run;
	struct slice *slices = builder->slices.list.items;
	struct range phases = builder->main_phases[parent];
	uint32_t open = parent;

	FOR_EACH_CHILD (child, run, run_process(run, parent)) {
		uint32_t id = process_id(run, child);
		int64_t end_ns = builder->slices.chain_ends[id];

		if (child->in_place)
			continue;
		for (; phases.first < phases.end; phases.first++) {
			if (slices[phases.first].outer == NONE)
				continue;
			if (slices[phases.first].start_ns > child->start_ns)
				break;
			open = phases.first;
		}
		open = open_at(&builder->slices, open, parent, child->start_ns);
		if (child->start_ns >= slices[open].start_ns &&
		    end_ns <= slices[open].end_ns &&
		    (phases.first == phases.end ||
		     end_ns <= slices[phases.first].start_ns))
			slices[id].outer = open;
	}
}

bool slices_continues(const struct run *run, uint32_t id)
{
	const struct process *image = run_process(run, id);
	const struct process *before = run_process(run, image->parent);

	return before && before->successor == id &&
	       image->start_ns >= before->end_ns;
}

static void nest_processes(struct builder *builder)
{
	struct slice *slices = builder->slices.list.items;

	FOR_EACH (process, &builder->run->processes) {
		uint32_t id = process_id(builder->run, process);

		if (slices_continues(builder->run, id))
			slices[id].outer = slices[process->parent].outer;
		if (runs_one_at_a_time(builder, process))
			nest_children(builder, id);
	}
}

static void add_processes(struct builder *builder)
{
	FOR_EACH (process, &builder->run->processes) {
		uint32_t id = process_id(builder->run, process);
		add_slice(builder,
		          (struct slice){ process->start_ns, process->end_ns,
		                          id, id, NONE, SLICE_PROCESS });
	}
}

static void add_pauses(struct builder *builder)
{
	const struct run *run = builder->run;

	FOR_EACH (pause, &run->gc_pauses) {
		if (!known(pause->start_ns) || pause->wall_ns < 0)
			continue;
		struct slice slice = {
			.start_ns = pause->start_ns,
			.end_ns = pause->start_ns + pause->wall_ns,
			.subject = (uint32_t)(pause - run->gc_pauses.items),
			.process = pause->process,
			.outer = NONE,
			.kind = SLICE_PAUSE,
		};
		add_slice(builder, slice);
	}
}

static int64_t *chain_ends(const struct run *run)
{
	int64_t *ends = ALLOCATE(int64_t, run->processes.count);

	for (size_t id = run->processes.count; id-- > 0;) {
		const struct process *process = &run->processes.items[id];

		ends[id] = process->end_ns;
		if (process->successor != NONE)
			ends[id] = MAX(ends[id], ends[process->successor]);
	}
	return ends;
}

static int compare_slices(const void *left, const void *right, void *list)
{
	const struct slice *a = (struct slice *)list + *(const uint32_t *)left;
	const struct slice *b = (struct slice *)list + *(const uint32_t *)right;

	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	if (a->end_ns != b->end_ns)
		return COMPARE(a->end_ns, b->end_ns);
	return COMPARE(a, b);
}

static uint32_t *walking_order(struct slice *list, size_t count)
{
	uint32_t *order = ALLOCATE(uint32_t, count);
	uint32_t *inner = ALLOCATE(uint32_t, count);
	uint32_t *next = ALLOCATE(uint32_t, count);
	uint32_t at = NONE;

	for (uint32_t id = 0; id < count; id++)
		order[id] = id, inner[id] = NONE;
	qsort_r(order, count, sizeof *order, compare_slices, list);
	for (size_t i = count; i-- > 0;) {
		uint32_t outer = list[order[i]].outer;
		uint32_t *first = outer == NONE ? &at : &inner[outer];
		next[order[i]] = *first;
		*first = order[i];
	}

	for (size_t i = 0; at != NONE; i++) {
		order[i] = at;
		if (inner[at] != NONE) {
			at = inner[at];
			continue;
		}
		while (next[at] == NONE && list[at].outer != NONE)
			at = list[at].outer;
		at = next[at];
	}
	free(inner);
	free(next);
	return order;
}

struct slices slices_of(const struct run *run)
{
	struct builder builder = {
		.run = run,
		.main_phases = ALLOCATE(struct range, run->processes.count),
		.slices.chain_ends = chain_ends(run),
	};

	add_processes(&builder);
	FOR_EACH (phase, &run->phases) {
		if (phase_is_timed(phase) && phase->wall_ns >= 0)
			VECTOR_PUSH(&builder.phases, phase);
	}
	VECTOR_SORT(&builder.phases, compare_phases);
	for (uint32_t next = 0; next < builder.phases.count;)
		next = add_threads(&builder, next);
	nest_processes(&builder);
	add_pauses(&builder);
	builder.slices.order = walking_order(builder.slices.list.items,
	                                     builder.slices.list.count);

	VECTOR_RELEASE(&builder.phases);
	free(builder.main_phases);
	return builder.slices;
}

void slices_release(struct slices *slices)
{
	VECTOR_RELEASE(&slices->list);
	free(slices->order);
	free(slices->chain_ends);
}
