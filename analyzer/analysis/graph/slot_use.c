#include "analysis/graph/slot_use.h"

#include "analysis/graph/step_passes.h"
#include "base/memory.h"

struct slot_use slot_use_new(const struct step_graph *graph)
{
	return (struct slot_use){
		.graph = graph,
		.running = ALLOCATE(uint32_t, graph->groups.count),
		.spares = ALLOCATE(uint32_t, graph->slots.count),
	};
}

void slot_use_release(struct slot_use *use)
{
	free(use->running);
	free(use->spares);
}

void slot_take(struct slot_use *use, uint32_t group)
{
	uint32_t slots = use->graph->groups.items[group].slots;

	if (use->running[group]++ > 0 && slots != NONE)
		use->spares[slots]++;
}

void slot_return(struct slot_use *use, uint32_t group)
{
	uint32_t slots = use->graph->groups.items[group].slots;

	if (--use->running[group] > 0 && slots != NONE)
		use->spares[slots]--;
}

static void count_slots(void *context, uint32_t index, bool starts)
{
	struct slot_use *use = context;
	const struct step_graph *graph = use->graph;
	const struct node *node = &graph->nodes.items[index];
	uint32_t group = (starts ? group_entered : group_left)(graph, node);

	if (group == NONE)
		return;
	(starts ? slot_take : slot_return)(use, group);

	uint32_t slots = graph->groups.items[group].slots;
	if (slots != NONE)
		graph->slots.items[slots].limit =
			MAX(graph->slots.items[slots].limit,
		            use->spares[slots] + 1);
}

/* A limit may come from MAKEFLAGS, say, which the trace does not record. */
void raise_job_limits(struct step_graph *graph)
{
	struct slot_use use = slot_use_new(graph);

	if (graph->slots.count > 0)
		sweep_nodes(graph, count_slots, &use);
	slot_use_release(&use);
}
