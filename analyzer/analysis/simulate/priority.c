#include "analysis/simulate/priority.h"

#include "base/memory.h"

struct priority_sweep {
	const struct step_graph *graph;
	uint32_t *priorities;
	int64_t *ready_ns;
	uint32_t next_node;
	/* The steps with a larger number than all later ones, by start. */
	VECTOR(uint32_t) maxima;
};

/* The largest number among the steps that started at `since_ns` or later. */
static uint32_t largest_since(const struct priority_sweep *sweep,
                              int64_t since_ns)
{
	const uint32_t *maxima = sweep->maxima.items;
	size_t low = 0, high = sweep->maxima.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (sweep->graph->nodes.items[maxima[middle]].start_ns <
		    since_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < sweep->maxima.count ? sweep->priorities[maxima[low]]
	                                 : NONE;
}

/* A job comes after every job that the tool started while it was ready. */
static void visit_next(struct priority_sweep *sweep)
{
	uint32_t node = sweep->next_node++, *priorities = sweep->priorities;

	if (sweep->graph->nodes.items[node].kind != NODE_STEP)
		return;

	uint32_t overtaken_by = largest_since(sweep, sweep->ready_ns[node]);
	if (overtaken_by != NONE)
		priorities[node] = MAX(priorities[node], overtaken_by + 1);
	while (sweep->maxima.count > 0 &&
	       priorities[*VECTOR_LAST(&sweep->maxima)] <= priorities[node])
		sweep->maxima.count--;
	VECTOR_PUSH(&sweep->maxima, node);
}

uint32_t *job_priorities(const struct step_graph *graph)
{
	struct priority_sweep sweep = {
		.graph = graph,
		.priorities = ALLOCATE(uint32_t, graph->nodes.count),
		.ready_ns = ALLOCATE(int64_t, graph->nodes.count),
	};

	find_ready_times(graph, sweep.ready_ns);
	FOR_EACH (edge, &graph->edges) {
		while (sweep.next_node <= edge->from &&
		       graph->nodes.items[edge->from].kind != NODE_JOIN)
			visit_next(&sweep);
		sweep.priorities[edge->to] = MAX(sweep.priorities[edge->to],
		                                 sweep.priorities[edge->from]);
	}
	while (sweep.next_node < graph->nodes.count)
		visit_next(&sweep);

	VECTOR_RELEASE(&sweep.maxima);
	free(sweep.ready_ns);
	return sweep.priorities;
}
