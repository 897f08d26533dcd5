#include "analysis/rebuilds/waits.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

static uint32_t member_of(const struct step_graph *graph, uint32_t id)
{
	const struct node *node = &graph->nodes.items[id];

	return node->kind == NODE_STEP ? id
	                               : graph->groups.items[node->group].open;
}

static uint32_t launcher_of(const struct step_graph *graph, uint32_t member)
{
	return node_launcher(graph, &graph->nodes.items[member]);
}

static uint32_t depth_of(const struct step_graph *graph, uint32_t member)
{
	return graph->groups.items[launcher_of(graph, member)].depth;
}

struct member_wait wait_between(const struct step_graph *graph, uint32_t first,
                                uint32_t then)
{
	struct member_wait wait = { member_of(graph, first),
		                    member_of(graph, then) };

	while (wait.first != wait.then &&
	       launcher_of(graph, wait.first) != NONE &&
	       launcher_of(graph, wait.then) != NONE) {
		if (launcher_of(graph, wait.first) ==
		    launcher_of(graph, wait.then))
			return wait;

		uint32_t *deeper =
			depth_of(graph, wait.first) > depth_of(graph, wait.then)
				? &wait.first
				: &wait.then;
		*deeper = graph->groups.items[launcher_of(graph, *deeper)].open;
	}
	return (struct member_wait){ NONE, NONE };
}

static bool is_within(const struct step_graph *graph, uint32_t id,
                      uint32_t member)
{
	const struct node *outer = &graph->nodes.items[member];
	uint32_t group = graph->nodes.items[id].group;

	if (outer->kind == NODE_STEP ||
	    graph->nodes.items[id].kind == NODE_JOIN)
		return id == member;
	while (group != NONE && group != outer->group)
		group = graph->groups.items[group].parent;
	return group != NONE;
}

/* `test -f`, `chmod` and `ln -s` need a file without reading it. */
static bool names_output(const struct run *run, const struct step_graph *graph,
                         const struct observed *observed,
                         struct member_wait wait)
{
	struct map outputs = { 0 };
	bool named = false;

	FOR_EACH (file, &observed->files) {
		if (file->writer != NONE &&
		    is_within(graph, file->writer, wait.first))
			map_put(&outputs, hash_string(0, path_name(file->path)),
			        0);
	}
	FOR_EACH (process, &run->processes) {
		uint32_t node = graph->node_of[process_id(run, process)];

		if (graph->nodes.items[node].kind != NODE_STEP ||
		    !is_within(graph, node, wait.then))
			continue;
		for (const char *const *arg = process->args; *arg; arg++)
			named |= map_get(&outputs,
			                 hash_string(0, path_name(*arg))) !=
			         NONE;
	}
	map_release(&outputs);
	return named;
}

bool wait_is_needless(const struct run *run, const struct step_graph *graph,
                      const struct observed *observed, struct member_wait wait)
{
	bool first_writes = false, then_writes = false;

	if (wait.then == NONE || !graph->nodes.items[wait.then].declared ||
	    graph->nodes.items[wait.then].continues ||
	    graph->groups.items[launcher_of(graph, wait.then)].slots == NONE)
		return false;

	for (uint32_t id = 0; id < graph->nodes.count; id++) {
		bool is_first = is_within(graph, id, wait.first),
		     is_then = is_within(graph, id, wait.then);
		bool writes = observed->steps[id].first_output != NONE;

		if ((is_first || is_then) && observed->steps[id].blind)
			return false;
		first_writes |= is_first && writes;
		then_writes |= is_then && writes;
	}
	FOR_EACH (read, &observed->reads) {
		const struct observed_file *file =
			&observed->files.items[read->file];

		/* Any step may be one of a shared file's writers. */
		if (file->writer != NONE &&
		    is_within(graph, read->step, wait.then) &&
		    (is_within(graph, file->writer, wait.first) ||
		     (file->shared && !file->removed && !file->cached)))
			return false;
	}
	/* A step that leaves no file is run for an effect that we cannot see.
	 */
	return first_writes && then_writes &&
	       !names_output(run, graph, observed, wait);
}

static uint32_t exit_of(const struct step_graph *graph, uint32_t member)
{
	const struct node *node = &graph->nodes.items[member];

	return node->kind == NODE_STEP ? member
	                               : graph->groups.items[node->group].close;
}

/* A step that left no file, such as a mkdir, may be needed all the same. */
static bool must_stay(const struct step_graph *graph,
                      const struct observed *observed, const struct edge *edge)
{
	const struct observed_step *step = &observed->steps[edge->from];

	return graph->nodes.items[edge->from].kind == NODE_STEP &&
	       (step->blind || step->first_output == NONE);
}

static uint32_t prerequisite_leading_to(const struct run *run,
                                        const struct step_graph *graph,
                                        struct member_wait wait)
{
	uint32_t target = graph->nodes.items[wait.then].target, found = NONE;
	uint32_t first = exit_of(graph, wait.first);

	if (target == NONE)
		return NONE;

	bool *leads = ALLOCATE(bool, graph->nodes.count);
	leads[first] = true;
	FOR_EACH (edge, &graph->edges)
		leads[edge->to] |=
			leads[edge->from] &&
			graph->nodes.items[edge->to].kind == NODE_JOIN;
	FOR_EACH_PREREQUISITE (each, run, &run->targets.items[target]) {
		uint32_t node = graph->node_of_target[each->target];

		if (node == first) {
			found = NONE;
			break;
		}
		if (found == NONE && node != NONE && leads[node])
			found = each->target;
	}
	free(leads);
	return found;
}

struct indirect_wait wait_through(const struct run *run,
                                  const struct step_graph *graph,
                                  const struct observed *observed,
                                  struct member_wait wait)
{
	struct indirect_wait through = {
		prerequisite_leading_to(run, graph, wait), .unread = true
	};
	const struct node *nodes = graph->nodes.items;

	if (through.target == NONE)
		return through;

	bool *behind = ALLOCATE(bool, graph->nodes.count);
	behind[graph->node_of_target[through.target]] = true;
	for (size_t i = graph->edges.count; i-- > 0;) {
		const struct edge *edge = &graph->edges.items[i];

		if (!behind[edge->to] || nodes[edge->to].kind != NODE_JOIN ||
		    behind[edge->from])
			continue;
		behind[edge->from] = true;
		through.members += nodes[edge->from].kind != NODE_JOIN;
		through.unread &= !must_stay(graph, observed, edge);
	}
	FOR_EACH (read, &observed->reads) {
		uint32_t writer = observed->files.items[read->file].writer;

		if (writer == NONE || !is_within(graph, read->step, wait.then))
			continue;

		uint32_t member = wait_between(graph, writer, read->step).first;
		through.unread &=
			member == NONE || !behind[exit_of(graph, member)];
	}
	free(behind);
	return through;
}

struct step_graph graph_without_waits(const struct step_graph *graph,
                                      const struct observed *observed,
                                      uint32_t member)
{
	/* By node: the place of its last edge in, which is a topological order.
	 */
	uint32_t *rank = ALLOCATE(uint32_t, graph->nodes.count);
	const struct group *group =
		&graph->groups.items[launcher_of(graph, member)];
	VECTOR(struct edge) edges = { 0 };
	struct step_graph copy = *graph;

	FOR_EACH (edge, &graph->edges) {
		rank[edge->to] = (uint32_t)(edge - graph->edges.items) + 1;
		if (edge->to != member || must_stay(graph, observed, edge))
			VECTOR_PUSH(&edges, *edge);
		else
			VECTOR_PUSH(&edges,
			            (struct edge){ edge->from, group->close,
			                           REASON_ORDER });
	}
	VECTOR_PUSH(&edges, (struct edge){ group->open, member, REASON_ORDER });
	FOR_EACH (read, &observed->reads) {
		uint32_t writer = read_source(observed, read);
		struct member_wait wait =
			writer == NONE
				? (struct member_wait){ NONE, NONE }
				: wait_between(graph, writer, read->step);

		if (wait.then != NONE &&
		    rank[exit_of(graph, wait.first)] < rank[wait.then])
			VECTOR_PUSH(&edges,
			            (struct edge){ exit_of(graph, wait.first),
			                           wait.then, REASON_FILE });
	}

	struct keyed *order = ALLOCATE(struct keyed, edges.count);
	for (uint32_t i = 0; i < edges.count; i++)
		order[i] = (struct keyed){ rank[edges.items[i].to], i };
	sort_by_key(order, edges.count);
	copy.edges = (typeof(copy.edges)){ 0 };
	for (size_t i = 0; i < edges.count; i++)
		VECTOR_PUSH(&copy.edges, edges.items[order[i].index]);
	free(order);
	free(rank);
	VECTOR_RELEASE(&edges);
	return copy;
}
