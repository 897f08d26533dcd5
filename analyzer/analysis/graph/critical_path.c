#include "analysis/graph/critical_path.h"

#include "analysis/graph/step_name.h"
#include "base/memory.h"

/*
 * Finds the longest path to each node, given unlimited job slots. The edges are
 * in topological order, so one pass is enough.
 */
static void find_longest_paths(const struct step_graph *graph,
                               int64_t *lengths_ns, uint32_t *last_edge)
{
	for (uint32_t i = 0; i < graph->edges.count; i++) {
		const struct edge *edge = &graph->edges.items[i];
		int64_t length_ns =
			measure_add(lengths_ns[edge->from],
		                    graph->nodes.items[edge->from].launch_ns +
		                            edge_span_ns(graph, edge));

		if (length_ns >= lengths_ns[edge->to]) {
			lengths_ns[edge->to] = length_ns;
			last_edge[edge->to] = i;
		}
	}
}

static int64_t queued_ns(const struct step_graph *graph, uint32_t index,
                         const int64_t *ready_ns)
{
	const struct node *node = &graph->nodes.items[index];

	if (node->kind == NODE_JOIN || node->kind == NODE_CLOSE ||
	    graph->groups.items[node_launcher(graph, node)].slots == NONE)
		return 0;
	return MAX(0, node->start_ns - node->launch_ns - ready_ns[index]);
}

/*
 * Lists the steps from last to first. The wait and the weakest reason on the
 * edges between two steps are charged to the later step.
 */
static void trace_back(struct critical_path *path,
                       const struct step_graph *graph,
                       const uint32_t *last_edge, const int64_t *ready_ns)
{
	for (uint32_t at = graph->groups.items[0].close; at != 0;) {
		const struct edge *edge = &graph->edges.items[last_edge[at]];
		const struct node *from = &graph->nodes.items[edge->from];

		if (path->steps.count > 0) {
			struct path_step *later = VECTOR_LAST(&path->steps);

			later->queued_ns += queued_ns(graph, at, ready_ns);
			later->reason = MAX(later->reason, edge->reason);
		}
		if (from->kind == NODE_STEP)
			VECTOR_PUSH(
				&path->steps,
				(struct path_step){
					.node = edge->from,
					.start_ns = from->start_ns,
					.wall_ns = edge_span_ns(graph, edge),
				});
		at = edge->from;
	}
}

static void reverse(struct critical_path *path)
{
	struct path_step *steps = path->steps.items;

	for (size_t i = 0, j = path->steps.count; i + 1 < j; i++, j--) {
		struct path_step first = steps[i];

		steps[i] = steps[j - 1];
		steps[j - 1] = first;
	}
}

static void name_steps(struct critical_path *path, const struct run *run,
                       const struct step_graph *graph)
{
	struct file_refs scratch = { 0 };

	FOR_EACH (step, &path->steps) {
		const struct node *node = &graph->nodes.items[step->node];
		struct step_name name = step_name_of(run, node, &scratch);

		step->process = process_id(run, step_command(run, node));
		step->role = name.role;
		step->unit = name.text == scratch.product.data
		                     ? arena_string(&path->names, name.text,
		                                    scratch.product.size)
		                     : name.text;
		path->queued_ns = measure_add(path->queued_ns, step->queued_ns);
	}
	file_refs_release(&scratch);
}

struct critical_path critical_path_of(const struct run *run,
                                      const struct step_graph *graph)
{
	struct critical_path path = { 0 };

	/* The order of separate builds shows no dependency between them. */
	if (graph->steps == 0 || run->unrelated)
		return path;

	int64_t *ready_ns = ALLOCATE(int64_t, graph->nodes.count);
	uint32_t *last_edge = ALLOCATE(uint32_t, graph->nodes.count);

	find_longest_paths(graph, ready_ns, last_edge);
	path.wall_ns = ready_ns[graph->groups.items[0].close];
	if (graph->slots.count > 0)
		find_ready_times(graph, ready_ns);
	trace_back(&path, graph, last_edge, ready_ns);
	free(ready_ns);
	free(last_edge);

	reverse(&path);
	name_steps(&path, run, graph);
	return path;
}

void critical_path_release(struct critical_path *path)
{
	VECTOR_RELEASE(&path->steps);
	arena_release(&path->names);
}
