/*
 * The edges between jobs. Nodes that are not jobs of the page stay in the graph
 * as junctions: without them, m jobs that wait for n would take m * n edges.
 */

#include "output/html/page.h"

#include "base/memory.h"

struct page_node {
	uint32_t id;       /* a job's index, a higher number, or NONE as yet */
	bool follows_job;  /* it is a job, or waits for one */
	bool precedes_job; /* it is a job, or one waits for it */
};

static struct page_node *find_reach(const struct step_graph *graph,
                                    const uint32_t *job_of_node)
{
	struct page_node *nodes =
		ALLOCATE(struct page_node, graph->nodes.count);

	for (size_t i = 0; i < graph->nodes.count; i++) {
		bool is_job = graph->nodes.items[i].kind == NODE_STEP &&
		              job_of_node[i] != NONE;

		nodes[i] = (struct page_node){ is_job ? job_of_node[i] : NONE,
			                       is_job, is_job };
	}
	FOR_EACH (edge, &graph->edges)
		nodes[edge->to].follows_job |= nodes[edge->from].follows_job;
	for (size_t i = graph->edges.count; i-- > 0;) {
		const struct edge *edge = &graph->edges.items[i];

		nodes[edge->from].precedes_job |= nodes[edge->to].precedes_job;
	}
	return nodes;
}

static bool is_inferred(const struct edge *edge)
{
	return edge->reason == REASON_FILE || edge->reason == REASON_OBSERVED ||
	       edge->reason == REASON_ASSUMED;
}

static uint32_t id_of(struct page_node *node, uint32_t *next_id)
{
	if (node->id == NONE)
		node->id = (*next_id)++;
	return node->id;
}

void page_write_edges(struct html_page *page, const uint32_t *job_of_node,
                      uint32_t jobs)
{
	const struct step_graph *graph = &page->analysis->graph;
	struct page_node *nodes = find_reach(graph, job_of_node);
	struct json_writer *json = &page->json;
	uint32_t next_id = jobs;

	json_begin_array(json, "edges");
	FOR_EACH (edge, &graph->edges) {
		struct page_node *from = &nodes[edge->from];
		struct page_node *to = &nodes[edge->to];

		if (!from->follows_job || !to->precedes_job)
			continue;
		json_id(json, NULL, id_of(from, &next_id));
		json_id(json, NULL, id_of(to, &next_id));
		json_integer(json, NULL, is_inferred(edge));
	}
	json_end_array(json);
	free(nodes);
}
