#include "analysis/aggregate/span_tree.h"

#include "base/memory.h"
#include "model/nesting.h"

struct builder {
	struct outline *outline;
	int64_t *thread_starts; /* of each thread's first phase */
};

static void place_phase(struct builder *builder, uint32_t id,
                        const uint32_t *threads)
{
	struct outline *outline = builder->outline;
	const struct run *run = outline->run;
	const struct phase *phase = outline_phase(outline, id);
	const struct process *process = run_process(run, phase->process);
	struct item *item = &outline->items[id];

	/* The time of a sum lies within the intervals around its calls. */
	if (phase->summed && run->traced)
		return;
	if (phase->parent != NONE) {
		item->parent = (uint32_t)run->processes.count + phase->parent;
		return;
	}
	item->parent = process ? phase->process : outline->root;
	if (phase->thread == NONE ||
	    (process && run->threads.items[phase->thread].tid == process->pid))
		return;

	item->thread = threads[phase->thread];
	int64_t *start = &builder->thread_starts[item->thread];
	*start = MIN(*start, known_or(phase->start_ns, INT64_MAX));
}

static void place_items(struct builder *builder)
{
	struct outline *outline = builder->outline;
	uint32_t *threads = threads_identify(outline->run);

	for (size_t id = 0; id < outline->run->threads.count; id++)
		builder->thread_starts[id] = INT64_MAX;
	for (uint32_t id = 0; id <= outline->root; id++) {
		const struct process *process = outline_process(outline, id);

		outline->items[id] = (struct item){
			.intervals = { UNKNOWN, UNKNOWN },
			.follows = { NONE, NONE },
			.parent = NONE,
			.thread = NONE,
		};
		if (process)
			outline->items[id].parent =
				MIN(process->parent, outline->root);
		else if (id < outline->root)
			place_phase(builder, id, threads);
	}
	free(threads);
}

static int64_t start_of(const struct builder *builder, uint32_t id)
{
	const struct process *process = outline_process(builder->outline, id);
	const struct phase *phase = outline_phase(builder->outline, id);

	if (process)
		return process->start_ns;
	return known_or(phase->start_ns, phase->detail->counter_start);
}

static int compare_threads(const struct builder *builder, uint32_t a,
                           uint32_t b)
{
	if (a == NONE || b == NONE)
		return a == NONE ? -1 : 1;

	int order =
		COMPARE(builder->thread_starts[a], builder->thread_starts[b]);
	return order ? order : COMPARE(a, b);
}

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct builder *builder = context;
	const struct item *items = builder->outline->items;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	if (items[a].thread != items[b].thread)
		return compare_threads(builder, items[a].thread,
		                       items[b].thread);

	int64_t a_start = start_of(builder, a), b_start = start_of(builder, b);
	return a_start != b_start ? COMPARE(a_start, b_start) : COMPARE(a, b);
}

static void sort_siblings(struct builder *builder, uint32_t *ids, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (compare_siblings(&ids[i - 1], &ids[i], builder) > 0) {
			qsort_r(ids, count, sizeof *ids, compare_siblings,
			        builder);
			return;
		}
	}
}

static void order_items(struct builder *builder)
{
	struct outline *outline = builder->outline;
	uint32_t *firsts = ALLOCATE(uint32_t, outline->root + 1);
	uint32_t *nexts = ALLOCATE(uint32_t, outline->root + 1);

	for (uint32_t id = 0; id <= outline->root; id++)
		firsts[id] = NONE;
	for (uint32_t id = outline->root; id-- > 0;) {
		uint32_t parent = outline->items[id].parent;
		if (parent != NONE) {
			nexts[id] = firsts[parent];
			firsts[parent] = id;
		}
	}

	VECTOR_RESERVE(&outline->order, outline->root + 1);
	VECTOR_PUSH(&outline->order, outline->root);
	for (size_t at = 0; at < outline->order.count; at++) {
		uint32_t id = outline->order.items[at];
		struct item *item = &outline->items[id];

		item->first_child = (uint32_t)outline->order.count;
		for (id = firsts[id]; id != NONE; id = nexts[id])
			VECTOR_PUSH(&outline->order, id);
		item->child_count =
			(uint32_t)outline->order.count - item->first_child;
		sort_siblings(builder, outline->order.items + item->first_child,
		              item->child_count);
	}
	free(nexts);
	free(firsts);
}

struct outline outline_of(const struct run *run, bool by_counter)
{
	struct outline outline = {
		.run = run,
		.root = (uint32_t)(run->processes.count + run->phases.count),
		.by_counter = by_counter,
	};
	struct builder builder = { &outline,
		                   ALLOCATE(int64_t, run->threads.count) };

	outline.items = ALLOCATE(struct item, outline.root + 1);
	place_items(&builder);
	order_items(&builder);
	free(builder.thread_starts);
	outline_describe(&outline);
	return outline;
}

void outline_release(struct outline *outline)
{
	free(outline->items);
	VECTOR_RELEASE(&outline->order);
}
