#include "analysis/graph/step_passes.h"
#include "base/heap.h"

struct step_graph step_graph_of(const struct run *run,
                                const struct hints *hints)
{
	struct step_graph graph = { 0 };

	if (run->processes.count == 0)
		return graph;

	find_steps(&graph, run);
	raise_job_limits(&graph);
	struct file_dependencies files =
		find_file_dependencies(&graph, run, hints);
	find_metadata(&graph, run, hints, &files);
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
	free(graph->crates);
	*graph = (struct step_graph){ 0 };
}

void find_ready_times(const struct step_graph *graph, int64_t *ready_ns)
{
	for (size_t i = 0; i < graph->nodes.count; i++)
		ready_ns[i] = INT64_MIN;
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
	const struct process *command = run_process(run, step->process);

	while (command->role == ROLE_SHELL || command->successor != NONE) {
		const struct process *only =
			run_process(run, command->first_child);

		if (!only || only->next_sibling != NONE)
			break;
		command = only;
	}
	return command;
}
