#include "analysis/simulate/preference.h"

#include "base/memory.h"

struct ranking {
	const struct step_graph *graph;
	uint32_t *ranks;
	int64_t *ready_ns;
	uint32_t ranked;
	/* The steps that outrank all that started later, in order of start. */
	VECTOR(uint32_t) summits;
};

/* The highest rank among the steps that started at `since_ns` or later. */
static uint32_t highest_since(const struct ranking *ranking, int64_t since_ns)
{
	const uint32_t *summits = ranking->summits.items;
	size_t low = 0, high = ranking->summits.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranking->graph->nodes.items[summits[middle]].start_ns <
		    since_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low < ranking->summits.count ? ranking->ranks[summits[low]]
	                                    : NONE;
}

/* A job ranks after all that were started while it was ready. */
static void rank_next(struct ranking *ranking)
{
	uint32_t node = ranking->ranked++, *ranks = ranking->ranks;

	if (ranking->graph->nodes.items[node].kind != NODE_STEP)
		return;

	uint32_t preferred = highest_since(ranking, ranking->ready_ns[node]);
	if (preferred != NONE)
		ranks[node] = MAX(ranks[node], preferred + 1);
	while (ranking->summits.count > 0 &&
	       ranks[*VECTOR_LAST(&ranking->summits)] <= ranks[node])
		ranking->summits.count--;
	VECTOR_PUSH(&ranking->summits, node);
}

uint32_t *rank_jobs(const struct step_graph *graph)
{
	struct ranking ranking = {
		.graph = graph,
		.ranks = ALLOCATE(uint32_t, graph->nodes.count),
		.ready_ns = ALLOCATE(int64_t, graph->nodes.count),
	};

	find_ready_times(graph, ranking.ready_ns);
	FOR_EACH (edge, &graph->edges) {
		while (ranking.ranked <= edge->from &&
		       graph->nodes.items[edge->from].kind != NODE_JOIN)
			rank_next(&ranking);
		ranking.ranks[edge->to] =
			MAX(ranking.ranks[edge->to], ranking.ranks[edge->from]);
	}
	while (ranking.ranked < graph->nodes.count)
		rank_next(&ranking);

	VECTOR_RELEASE(&ranking.summits);
	free(ranking.ready_ns);
	return ranking.ranks;
}
