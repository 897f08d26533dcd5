/*
 * The graph has nodes that mean nothing to a reader, such as the start of a
 * script. We leave such a node out unless it joins several others.
 */

#include "output/export/json_steps.h"

#include "analysis/analysis.h"
#include "base/memory.h"

struct exported_node {
	const char *target;
	uint32_t id;         /* of the step that stands for it, or NONE */
	uint32_t first_edge; /* into it, or NONE */
	bool wanted;         /* it is a job, or a job waits for it */
	bool written;
};

struct steps_writer {
	struct json_writer *json;
	const struct step_graph *graph;
	struct exported_node *nodes;
	uint32_t *next_edge; /* into the same node */
	uint32_t *listed_by; /* by id: the last node to need it, plus 1 */
	VECTOR(uint32_t) needs;
	uint32_t count;
};

/* A recursive make is one job of its parent, which ends with its NODE_CLOSE. */
static bool is_job(const struct node *node)
{
	return node->kind == NODE_STEP ||
	       (node->kind == NODE_CLOSE && node->target != NONE);
}

static void name_targets(struct steps_writer *writer,
                         const struct analysis *analysis)
{
	const struct step_graph *graph = writer->graph;
	const struct run *run = analysis->run;

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (is_job(node))
			writer->nodes[i].target =
				graph->groups.items[node->group]
						.scheduler->crates
					? analysis->step_names[i]
					: NULL;
		if (is_job(node) && node->target != NONE)
			writer->nodes[i].target = node_target_name(run, node);
	}
	for (uint32_t i = 0; i < run->targets.count; i++) {
		if (graph->node_of_target[i] != NONE)
			writer->nodes[graph->node_of_target[i]].target =
				run->targets.items[i].name;
	}
}

static void index_edges(struct steps_writer *writer)
{
	const struct step_graph *graph = writer->graph;

	for (uint32_t i = 0; i < graph->nodes.count; i++)
		writer->nodes[i] = (struct exported_node){
			.id = NONE,
			.first_edge = NONE,
			.wanted = is_job(&graph->nodes.items[i]),
		};
	for (uint32_t i = (uint32_t)graph->edges.count; i-- > 0;) {
		const struct edge *edge = &graph->edges.items[i];

		writer->next_edge[i] = writer->nodes[edge->to].first_edge;
		writer->nodes[edge->to].first_edge = i;
		writer->nodes[edge->from].wanted |=
			writer->nodes[edge->to].wanted;
	}
}

static void collect_needs(struct steps_writer *writer, uint32_t index)
{
	writer->needs.count = 0;
	for (uint32_t i = writer->nodes[index].first_edge; i != NONE;
	     i = writer->next_edge[i]) {
		uint32_t id =
			writer->nodes[writer->graph->edges.items[i].from].id;

		if (id != NONE && writer->listed_by[id] != index + 1) {
			writer->listed_by[id] = index + 1;
			VECTOR_PUSH(&writer->needs, id);
		}
	}
}

static void write_node(struct steps_writer *writer, uint32_t index)
{
	const struct node *node = &writer->graph->nodes.items[index];
	struct exported_node *exported = &writer->nodes[index];
	struct json_writer *json = writer->json;

	if (exported->written || !exported->wanted)
		return;
	exported->written = true;
	collect_needs(writer, index);
	if (!is_job(node) && !exported->target && writer->needs.count <= 1) {
		exported->id =
			writer->needs.count ? writer->needs.items[0] : NONE;
		return;
	}

	exported->id = writer->count++;
	json_begin_object(json, NULL);
	json_id(json, "id", exported->id);
	json_id(json, "process", is_job(node) ? node->process : NONE);
	json_string(json, "target", exported->target);
	json_integer(json, "wall_ns",
	             node->kind == NODE_STEP ? node_wall_ns(node) : UNKNOWN);
	json_begin_array(json, "needs");
	FOR_EACH (id, &writer->needs)
		json_id(json, NULL, *id);
	json_end_array(json);
	json_end_object(json);
}

/*
 * Steps go in order of start, as do the edges into them. A join goes before the
 * first edge out of it, which follows all edges into it.
 */
static void write_nodes(struct steps_writer *writer)
{
	const struct node *nodes = writer->graph->nodes.items;
	uint32_t next = 0;

	FOR_EACH (edge, &writer->graph->edges) {
		while (nodes[edge->to].kind != NODE_JOIN && next < edge->to)
			write_node(writer, next++);
		write_node(writer, edge->from);
	}
}

void write_json_steps(struct json_writer *json, const struct export_job *job)
{
	const struct step_graph *graph = &job->analysis->graph;
	struct steps_writer writer = {
		.json = json,
		.graph = graph,
		.nodes = ALLOCATE(struct exported_node, graph->nodes.count),
		.next_edge = ALLOCATE(uint32_t, graph->edges.count),
		.listed_by = ALLOCATE(uint32_t, graph->nodes.count),
	};

	index_edges(&writer);
	if (!job->redacted && graph->steps > 0)
		name_targets(&writer, job->analysis);

	json_begin_array(json, "steps");
	write_nodes(&writer);
	json_end_array(json);

	free(writer.nodes);
	free(writer.next_edge);
	free(writer.listed_by);
	VECTOR_RELEASE(&writer.needs);
}
