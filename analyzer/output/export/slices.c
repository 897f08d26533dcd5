#include "output/export/slices.h"

#include "base/memory.h"
#include "model/nesting.h"

/* Indices from `first` up to, but not including, `end`. */
struct index_range {
	uint32_t first;
	uint32_t end;
};

/* A phase as it is drawn: clipped to its parent. */
struct clipped_phase {
	int64_t start_ns;
	int64_t end_ns;
	int64_t busy_until; /* the end of the last child placed in it */
	struct clipped_phase *parent; /* NULL unless drawn on the same thread */
	uint32_t process;
	uint32_t thread;
	uint32_t depth; /* from 1; 0 until it is clipped */
	uint32_t slice;
	bool detached; /* it or an ancestor overlaps a sibling */
};

struct slice_builder {
	const struct run *run;
	struct slices slices;
	struct clipped_phase *clipped; /* by phase */
	VECTOR(struct clipped_phase *)
	phases;                          /* by process, thread and start */
	struct index_range *main_phases; /* by process: a range of `phases` */
};

static bool is_drawn(const struct phase *phase)
{
	return phase_is_timed(phase) && phase->wall_ns >= 0;
}

static void list_phases(struct slice_builder *builder)
{
	const struct run *run = builder->run;
	uint32_t *threads = threads_identify(run);

	for (uint32_t id = 0; id < run->phases.count; id++) {
		const struct phase *phase = &run->phases.items[id];

		if (!is_drawn(phase))
			continue;
		builder->clipped[id] = (struct clipped_phase){
			.start_ns = phase->start_ns,
			.end_ns = phase_end_ns(phase),
			.busy_until = INT64_MIN,
			.process = phase->process,
			.thread = phase->thread == NONE
			                  ? NONE
			                  : threads[phase->thread],
		};
		VECTOR_PUSH(&builder->phases, &builder->clipped[id]);
	}
	FOR_EACH (each, &builder->phases) {
		uint32_t id =
			run->phases.items[*each - builder->clipped].parent;

		if (id != NONE && is_drawn(&run->phases.items[id]) &&
		    builder->clipped[id].process == (*each)->process &&
		    builder->clipped[id].thread == (*each)->thread)
			(*each)->parent = &builder->clipped[id];
	}
	free(threads);
}

/* Rounding and clock skew can make a phase stick out of its parent. */
static void clip_phases(struct slice_builder *builder)
{
	VECTOR(struct clipped_phase *) path = { 0 };

	FOR_EACH (each, &builder->phases) {
		for (struct clipped_phase *at = *each; at && !at->depth;
		     at = at->parent)
			VECTOR_PUSH(&path, at);
		while (path.count > 0) {
			struct clipped_phase *phase = path.items[--path.count];
			const struct clipped_phase *parent =
				phase->parent ?: phase;

			phase->start_ns =
				MIN(MAX(phase->start_ns, parent->start_ns),
			            parent->end_ns);
			phase->end_ns = MAX(MIN(phase->end_ns, parent->end_ns),
			                    phase->start_ns);
			phase->depth = parent->depth + 1;
		}
	}
	VECTOR_RELEASE(&path);
}

static int compare_phases(const void *left, const void *right)
{
	const struct clipped_phase *a = *(struct clipped_phase *const *)left;
	const struct clipped_phase *b = *(struct clipped_phase *const *)right;

	if (a->process != b->process)
		return COMPARE(a->process, b->process);
	if (a->thread != b->thread)
		return COMPARE(a->thread, b->thread);
	if (a->start_ns != b->start_ns)
		return COMPARE(a->start_ns, b->start_ns);
	if (a->depth != b->depth)
		return COMPARE(a->depth, b->depth);
	return COMPARE(a->end_ns, b->end_ns) ?: COMPARE(a, b);
}

static uint32_t add_slice(struct slice_builder *builder, struct slice slice)
{
	VECTOR_PUSH(&builder->slices.list, slice);
	return (uint32_t)builder->slices.list.count - 1;
}

/* The sorted phases from `first` on that share its thread. */
static struct index_range thread_at(const struct slice_builder *builder,
                                    uint32_t first)
{
	struct clipped_phase **phases = builder->phases.items;
	uint32_t end = first + 1;

	while (end < builder->phases.count &&
	       phases[end]->process == phases[first]->process &&
	       phases[end]->thread == phases[first]->thread)
		end++;
	return (struct index_range){ first, end };
}

static struct slice thread_slice(const struct slice_builder *builder,
                                 struct index_range thread)
{
	struct clipped_phase **phases = builder->phases.items;
	const struct clipped_phase *first = phases[thread.first];
	struct slice slice = {
		first->start_ns,
		first->start_ns,
		first->thread,
		first->process,
		NONE,
		SLICE_THREAD,
	};

	for (uint32_t i = thread.first; i < thread.end; i++)
		slice.end_ns = MAX(slice.end_ns, phases[i]->end_ns);
	return slice;
}

/*
 * The thread with the highest score is drawn inside its process: the real main
 * thread, or else the longest. -1 means that it does not fit there.
 */
static int64_t main_thread_score(const struct run *run, struct slice thread)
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
static void add_phases(struct slice_builder *builder, struct index_range thread,
                       uint32_t top)
{
	int64_t top_busy_until = INT64_MIN;

	for (uint32_t i = thread.first; i < thread.end; i++) {
		struct clipped_phase *phase = builder->phases.items[i];
		struct clipped_phase *parent = phase->parent;
		int64_t *busy_until =
			parent ? &parent->busy_until : &top_busy_until;
		bool fits = phase->start_ns >= *busy_until;
		uint32_t outer = parent ? parent->slice : top;
		struct slice slice = {
			.start_ns = phase->start_ns,
			.end_ns = phase->end_ns,
			.subject = (uint32_t)(phase - builder->clipped),
			.process = phase->process,
			.outer = fits ? outer : NONE,
			.kind = SLICE_PHASE,
		};

		phase->slice = add_slice(builder, slice);
		phase->detached = !fits || (parent && parent->detached);
		if (fits)
			*busy_until = phase->end_ns;
	}
}

/*
 * Adds the threads of one process, whose sorted phases start at `first`.
 * Returns the index after its last phase.
 */
static uint32_t add_threads(struct slice_builder *builder, uint32_t first)
{
	uint32_t process = builder->phases.items[first]->process;
	uint32_t end = first, best = NONE;
	int64_t best_score = -1;

	while (end < builder->phases.count &&
	       builder->phases.items[end]->process == process) {
		struct index_range thread = thread_at(builder, end);
		int64_t score = main_thread_score(
			builder->run, thread_slice(builder, thread));
		if (score > best_score)
			best_score = score, best = end;
		end = thread.end;
	}

	while (first < end) {
		struct index_range thread = thread_at(builder, first);
		uint32_t next = (uint32_t)builder->slices.list.count;

		if (first == best)
			builder->main_phases[process] = thread;
		else
			add_slice(builder, thread_slice(builder, thread));
		add_phases(builder, thread, first == best ? process : next);
		first = thread.end;
	}
	return end;
}

static bool runs_one_at_a_time(const struct slice_builder *builder,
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
static void nest_children(struct slice_builder *builder, uint32_t parent)
{
	const struct run *run = builder->run;
	struct slice *slices = builder->slices.list.items;
	struct index_range phases = builder->main_phases[parent];
	struct clipped_phase **sorted = builder->phases.items;
	uint32_t open = parent;

	FOR_EACH_CHILD (child, run, run_process(run, parent)) {
		uint32_t id = process_id(run, child);
		int64_t end_ns = builder->slices.chain_ends[id];

		if (child->in_place)
			continue;
		for (; phases.first < phases.end; phases.first++) {
			const struct clipped_phase *phase =
				sorted[phases.first];

			if (phase->detached)
				continue;
			if (phase->start_ns > child->start_ns)
				break;
			if (phase->end_ns > phase->start_ns)
				open = phase->slice;
		}
		open = open_at(&builder->slices, open, parent, child->start_ns);
		if (child->start_ns >= slices[open].start_ns &&
		    end_ns <= slices[open].end_ns &&
		    (phases.first == phases.end ||
		     end_ns <= sorted[phases.first]->start_ns))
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

static void nest_processes(struct slice_builder *builder)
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

static void add_processes(struct slice_builder *builder)
{
	FOR_EACH (process, &builder->run->processes) {
		uint32_t id = process_id(builder->run, process);
		add_slice(builder,
		          (struct slice){ process->start_ns, process->end_ns,
		                          id, id, NONE, SLICE_PROCESS });
	}
}

static void add_pauses(struct slice_builder *builder)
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

static uint32_t *depth_first_order(struct slice *list, size_t count)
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
	struct slice_builder builder = {
		.run = run,
		.clipped = ALLOCATE(struct clipped_phase, run->phases.count),
		.main_phases =
			ALLOCATE(struct index_range, run->processes.count),
		.slices.chain_ends = chain_ends(run),
	};

	add_processes(&builder);
	list_phases(&builder);
	clip_phases(&builder);
	VECTOR_SORT(&builder.phases, compare_phases);
	for (uint32_t next = 0; next < builder.phases.count;)
		next = add_threads(&builder, next);
	nest_processes(&builder);
	add_pauses(&builder);
	builder.slices.order = depth_first_order(builder.slices.list.items,
	                                         builder.slices.list.count);

	VECTOR_RELEASE(&builder.phases);
	free(builder.clipped);
	free(builder.main_phases);
	return builder.slices;
}

void slices_release(struct slices *slices)
{
	VECTOR_RELEASE(&slices->list);
	free(slices->order);
	free(slices->chain_ends);
}
