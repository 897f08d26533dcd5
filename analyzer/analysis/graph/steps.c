#include "analysis/graph/step_passes.h"
#include "base/heap.h"

struct step_graph step_graph_of(const struct run *run)
{
	struct step_graph graph = { 0 };

	if (run->processes.count == 0)
		return graph;

	find_steps(&graph, run);
	find_job_pools(&graph, run);
	raise_job_limits(&graph);
	struct file_dependencies files = find_file_dependencies(&graph, run);
	find_metadata(&graph, run, &files);
	connect_steps(&graph, run, &files);

	VECTOR_RELEASE(&files.edges);
	free(files.facts);
	return graph;
}

void step_graph_release(struct step_graph *graph)
{
	VECTOR_RELEASE(&graph->nodes);
	VECTOR_RELEASE(&graph->edges);
	VECTOR_RELEASE(&graph->groups);
	VECTOR_RELEASE(&graph->slots);
	free(graph->node_of);
	free(graph->next_line);
	free(graph->job_of);
	free(graph->node_of_target);
	free(graph->pool_of);
	VECTOR_RELEASE(&graph->pool_depths);
	free(graph->crates);
	*graph = (struct step_graph){ 0 };
}

uint32_t add_join(struct step_graph *graph, int64_t time_ns)
{
	VECTOR_PUSH(&graph->nodes, (struct node){
					   .start_ns = time_ns,
					   .end_ns = time_ns,
					   .process = NONE,
					   .main_line = NONE,
					   .target = NONE,
					   .kind = NODE_JOIN,
				   });
	return (uint32_t)graph->nodes.count - 1;
}

uint32_t add_join_of(struct step_graph *graph, const uint32_t *nodes,
                     size_t count, uint32_t also)
{
	uint32_t index = (uint32_t)graph->nodes.count;
	int64_t end_ns = INT64_MIN;

	for (size_t i = 0; i < count + (also != NONE); i++) {
		uint32_t from = i < count ? nodes[i] : also;

		VECTOR_PUSH(&graph->edges,
		            (struct edge){ from, index, REASON_ORDER });
		end_ns = MAX(end_ns, graph->nodes.items[from].end_ns);
	}
	return add_join(graph, end_ns);
}

uint32_t join_nodes(struct step_graph *graph, const uint32_t *nodes,
                    size_t count, uint32_t also)
{
	if (count == 0)
		return also;
	if (count == 1 && (also == NONE || also == nodes[0]))
		return nodes[0];
	return add_join_of(graph, nodes, count, also);
}

void find_ready_times(const struct step_graph *graph, int64_t *ready_ns)
{
	for (size_t i = 0; i < graph->nodes.count; i++)
		ready_ns[i] = 0;
	FOR_EACH (edge, &graph->edges)
		ready_ns[edge->to] =
			MAX(ready_ns[edge->to],
		            graph->nodes.items[edge->from].start_ns +
		                    edge_span_ns(graph, edge));
}

void sweep_nodes(const struct step_graph *graph, node_visitor *visit,
                 void *context)
{
	struct heap ends = { 0 };

	/* A visitor may append joins, which moves the nodes in memory. */
	for (uint32_t i = 0;
	     i < graph->nodes.count && graph->nodes.items[i].kind != NODE_JOIN;
	     i++) {
		while (heap_due(&ends, graph->nodes.items[i].start_ns))
			visit(context, heap_pop(&ends).index, false);
		visit(context, i, true);
		heap_push(&ends, graph->nodes.items[i].end_ns, i);
	}
	while (ends.count > 0)
		visit(context, heap_pop(&ends).index, false);
	VECTOR_RELEASE(&ends);
}

const struct process *step_command(const struct run *run,
                                   const struct node *step)
{
	const struct process *command = run_process(run, step->main_line);

	while (command->role == ROLE_SHELL || command->successor != NONE) {
		const struct process *only =
			run_process(run, command->first_child);

		if (!only || only->next_sibling != NONE)
			break;
		command = only;
	}
	return command;
}
