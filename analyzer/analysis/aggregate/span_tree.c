#include "analysis/aggregate/span_tree.h"

#include "base/memory.h"
#include "model/nesting.h"

struct span_builder {
	struct span_tree *tree;
	int64_t *thread_starts; /* of each thread's first phase */
};

static void link_phase(struct span_builder *builder, uint32_t id,
                       const uint32_t *threads)
{
	struct span_tree *tree = builder->tree;
	const struct run *run = tree->run;
	const struct phase *phase = span_phase(tree, id);
	const struct process *process = run_process(run, phase->process);
	struct span_node *node = &tree->nodes[id];

	/* A summed phase has no start. Its time stays in its parent's. */
	if (phase->summed && run->traced)
		return;
	if (phase->parent != NONE) {
		node->parent = (uint32_t)run->processes.count + phase->parent;
		return;
	}
	node->parent = process ? phase->process : tree->root;
	if (phase->thread == NONE ||
	    (process && run->threads.items[phase->thread].tid == process->pid))
		return;

	node->thread = threads[phase->thread];
	int64_t *start = &builder->thread_starts[node->thread];
	*start = MIN(*start, known_or(phase->start_ns, INT64_MAX));
}

static void link_nodes(struct span_builder *builder)
{
	struct span_tree *tree = builder->tree;
	uint32_t *threads = threads_identify(tree->run);

	for (size_t id = 0; id < tree->run->threads.count; id++)
		builder->thread_starts[id] = INT64_MAX;
	for (uint32_t id = 0; id <= tree->root; id++) {
		const struct process *process = span_process(tree, id);

		tree->nodes[id] = (struct span_node){
			.intervals = { UNKNOWN, UNKNOWN },
			.follows = { NONE, NONE },
			.parent = NONE,
			.thread = NONE,
		};
		if (process)
			tree->nodes[id].parent =
				MIN(process->parent, tree->root);
		else if (id < tree->root)
			link_phase(builder, id, threads);
	}
	free(threads);
}

static int64_t start_of(const struct span_builder *builder, uint32_t id)
{
	const struct process *process = span_process(builder->tree, id);
	const struct phase *phase = span_phase(builder->tree, id);

	if (process)
		return process->start_ns;
	return known_or(phase->start_ns, phase->detail->counter_start);
}

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct span_builder *builder = context;
	const struct span_node *nodes = builder->tree->nodes;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	uint32_t a_thread = nodes[a].thread, b_thread = nodes[b].thread;
	const int64_t *starts = builder->thread_starts;

	if (a_thread == b_thread) {
		int64_t a_start = start_of(builder, a),
			b_start = start_of(builder, b);
		return COMPARE(a_start, b_start) ?: COMPARE(a, b);
	}
	if (a_thread == NONE || b_thread == NONE)
		return a_thread == NONE ? -1 : 1;
	return COMPARE(starts[a_thread], starts[b_thread])
	               ?: COMPARE(a_thread, b_thread);
}

/* Siblings are usually in order already, and checking is cheaper. */
static void sort_siblings(struct span_builder *builder, uint32_t *ids,
                          size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (compare_siblings(&ids[i - 1], &ids[i], builder) > 0) {
			qsort_r(ids, count, sizeof *ids, compare_siblings,
			        builder);
			return;
		}
	}
}

static void order_nodes(struct span_builder *builder)
{
	struct span_tree *tree = builder->tree;
	uint32_t *firsts = ALLOCATE(uint32_t, tree->root + 1);
	uint32_t *nexts = ALLOCATE(uint32_t, tree->root + 1);

	for (uint32_t id = 0; id <= tree->root; id++)
		firsts[id] = NONE;
	for (uint32_t id = tree->root; id-- > 0;) {
		uint32_t parent = tree->nodes[id].parent;
		if (parent != NONE) {
			nexts[id] = firsts[parent];
			firsts[parent] = id;
		}
	}

	VECTOR_RESERVE(&tree->order, tree->root + 1);
	VECTOR_PUSH(&tree->order, tree->root);
	for (size_t at = 0; at < tree->order.count; at++) {
		uint32_t id = tree->order.items[at];
		struct span_node *node = &tree->nodes[id];

		node->first_child = (uint32_t)tree->order.count;
		for (id = firsts[id]; id != NONE; id = nexts[id])
			VECTOR_PUSH(&tree->order, id);
		node->child_count =
			(uint32_t)tree->order.count - node->first_child;
		sort_siblings(builder, tree->order.items + node->first_child,
		              node->child_count);
	}
	free(nexts);
	free(firsts);
}

struct span_tree span_tree_of(const struct run *run, bool by_counter)
{
	struct span_tree tree = {
		.run = run,
		.root = (uint32_t)(run->processes.count + run->phases.count),
		.by_counter = by_counter,
	};
	struct span_builder builder = { &tree,
		                        ALLOCATE(int64_t, run->threads.count) };

	tree.nodes = ALLOCATE(struct span_node, tree.root + 1);
	link_nodes(&builder);
	order_nodes(&builder);
	free(builder.thread_starts);
	span_tree_set_keys(&tree);
	return tree;
}

void span_tree_release(struct span_tree *tree)
{
	free(tree->nodes);
	VECTOR_RELEASE(&tree->order);
}
