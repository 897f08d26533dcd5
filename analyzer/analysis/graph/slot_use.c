#include "analysis/graph/slot_use.h"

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
