/* Cuts each span node into intervals where its children start and end. */

#include "analysis/aggregate/span_tree.h"
#include "model/chain.h"
#include "model/nesting.h"

/* In nanoseconds or in the counter's unit. Both are known, or neither. */
struct bounds {
	int64_t start;
	int64_t end;
};

static const struct bounds no_bounds = { UNKNOWN, UNKNOWN };

static struct bounds bounds_between(int64_t start, int64_t end)
{
	return known(start) && known(end)
	               ? (struct bounds){ start, MAX(start, end) }
	               : no_bounds;
}

static struct bounds bounds_of(const struct span_tree *tree, uint32_t id)
{
	const struct process *process = span_process(tree, id);
	const struct phase *phase = span_phase(tree, id);

	if (process && !tree->by_counter)
		return bounds_between(process->start_ns, process->end_ns);
	if (process && process->extra)
		return bounds_between(process->extra->counter_start,
		                      process->extra->counter_end);
	if (phase && tree->by_counter)
		return bounds_between(phase->detail->counter_start,
		                      phase->detail->counter_end);
	if (phase && phase_is_timed(phase))
		return bounds_between(phase->start_ns, phase_end_ns(phase));
	return no_bounds;
}

/* Walks the children on one thread, in order of their start. */
struct cutter {
	int64_t at; /* UNKNOWN before the first cut */
	int64_t end;
	uint32_t follows;
};

static void cut_at_child(struct cutter *cutter, struct span_node *node,
                         uint32_t id, struct bounds bounds)
{
	if (known(cutter->at)) {
		int64_t gap = MIN(bounds.start, cutter->end) - cutter->at;
		node->intervals[PART_GAP] = MAX(gap, 0);
		node->follows[PART_GAP] = cutter->follows;
	}
	if (bounds.end >= cutter->at || cutter->follows == NONE)
		cutter->follows = id;
	cutter->at = MAX(cutter->at, bounds.end);
}

/*
 * Where a child cuts its parent. A child process has its own counter, and an
 * exec starts after its parent. To its parent, a process lasts until the last
 * program that it execs ends.
 */
static struct bounds bounds_as_child(const struct span_tree *tree, uint32_t id)
{
	const struct process *process = span_process(tree, id);

	if (!process)
		return tree->nodes[id].merged ? no_bounds : bounds_of(tree, id);
	if (process->parent == NONE || process->in_place || tree->by_counter)
		return no_bounds;
	return bounds_between(process->start_ns,
	                      chain_tail(tree->run, process)->end_ns);
}

/* A phase with no start is one interval. */
static int64_t length_of(const struct span_tree *tree, uint32_t id)
{
	const struct phase *phase = span_phase(tree, id);

	if (!phase || tree->by_counter)
		return UNKNOWN;
	return known_or(phase->self_ns,
	                known_or(phase->wall_ns, phase->detail->cpu_ns));
}

static void cut_node(const struct span_tree *tree, uint32_t id)
{
	struct span_node *node = &tree->nodes[id];
	struct bounds whole = bounds_of(tree, id);
	struct cutter own = { whole.start, known_or(whole.end, INT64_MAX),
		              NONE };
	struct cutter other;
	uint32_t thread = NONE;

	for (uint32_t i = 0; i < node->child_count; i++) {
		uint32_t child_id = tree->order.items[node->first_child + i];
		struct span_node *child = &tree->nodes[child_id];
		struct bounds bounds = bounds_as_child(tree, child_id);

		if (child->thread != thread)
			other = (struct cutter){ UNKNOWN, INT64_MAX, NONE };
		thread = child->thread;
		if (known(bounds.start))
			cut_at_child(thread == NONE ? &own : &other, child,
			             child_id, bounds);
	}
	if (known(whole.end)) {
		node->intervals[PART_TAIL] = MAX(whole.end - own.at, 0);
		node->follows[PART_TAIL] = own.follows;
	} else {
		node->intervals[PART_TAIL] = length_of(tree, id);
	}
}

void span_tree_cut(struct span_tree *tree)
{
	FOR_EACH (id, &tree->order)
		cut_node(tree, *id);
}
