#include "analysis/graph/step_targets.h"

#include "analysis/graph/step_passes.h"
#include "base/memory.h"

struct walked_target {
	uint32_t target;
	uint32_t next; /* the number of its prerequisites that are done */
};

struct target_walk target_walk_new(struct step_graph *graph,
                                   const struct run *run)
{
	struct target_walk walk = {
		.graph = graph,
		.run = run,
		.visited = ALLOCATE(bool, run->targets.count),
	};

	graph->node_of_target = ALLOCATE(uint32_t, run->targets.count);
	for (size_t i = 0; i < run->targets.count; i++)
		graph->node_of_target[i] = NONE;
	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (node->target != NONE && node->kind != NODE_OPEN) {
			graph->node_of_target[node->target] = i;
			walk.visited[node->target] = true;
		}
	}
	return walk;
}

void target_walk_release(struct target_walk *walk)
{
	free(walk->visited);
	VECTOR_RELEASE(&walk->stack);
	VECTOR_RELEASE(&walk->found);
}

static int by_number(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/*
 * The tool evidently did not wait for a node that was still running. This
 * happens to an intermediate file that only a later target asks for.
 */
static bool was_awaited(const struct target_walk *walk, uint32_t index)
{
	const struct node *nodes = walk->graph->nodes.items;

	return index != NONE &&
	       (nodes[index].kind == NODE_JOIN ||
	        (index < walk->waiting &&
	         nodes[index].end_ns <=
	                 nodes[walk->waiting].start_ns + MILLISECOND));
}

static void collect(struct target_walk *walk, const struct target *target)
{
	node_list *found = &walk->found;
	size_t kept = 0;

	found->count = 0;
	FOR_EACH_PREREQUISITE (each, walk->run, target) {
		if (was_awaited(walk,
		                walk->graph->node_of_target[each->target]))
			VECTOR_PUSH(found,
			            walk->graph->node_of_target[each->target]);
	}
	VECTOR_SORT(found, by_number);
	FOR_EACH (node, found) {
		if (kept == 0 || found->items[kept - 1] != *node)
			found->items[kept++] = *node;
	}
	found->count = kept;
}

static void enter(struct target_walk *walk, uint32_t target)
{
	walk->visited[target] = true;
	VECTOR_PUSH(&walk->stack, (struct walked_target){ target, 0 });
}

/* A depth-first search with its own stack, since chains can be long. */
void find_prerequisite_nodes(struct target_walk *walk, uint32_t node)
{
	const struct run *run = walk->run;

	walk->waiting = node;
	enter(walk, walk->graph->nodes.items[node].target);
	while (walk->stack.count > 0) {
		struct walked_target *top = VECTOR_LAST(&walk->stack);
		const struct target *at = &run->targets.items[top->target];

		if (top->next < at->prerequisite_count) {
			uint32_t index = at->first_prerequisite + top->next++;
			uint32_t next = run->prerequisites.items[index].target;

			if (!walk->visited[next])
				enter(walk, next);
			continue;
		}
		collect(walk, at);
		if (--walk->stack.count > 0 && walk->found.count > 0)
			walk->graph->node_of_target[top->target] =
				add_join_of(walk->graph, walk->found.items,
			                    walk->found.count, NONE);
	}
}
