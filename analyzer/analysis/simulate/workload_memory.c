/* Divides a run's memory among its nodes, each as a short curve. */

#include "analysis/simulate/workload.h"
#include "analysis/totals/memory_use.h"
#include "base/memory.h"

/* Finer parts than two samples' time would show nothing. */
#define MIN_PART_NS (20 * MILLISECOND)

enum {
	MAX_LEVELS = 16,
};

/* What the processes of a step or a group have held, and since when. */
struct holding {
	int64_t bytes;
	int64_t since_ns;
};

struct divider {
	struct workload *workload;
	struct holding *holdings; /* by step or opening */
};

static size_t part_at(const struct node *node, const struct task *task,
                      int64_t time_ns)
{
	double share = (double)MAX(time_ns - node->start_ns, 0) /
	               (double)MAX(node_wall_ns(node), 1);

	return (size_t)MIN(share * task->levels, task->levels - 1);
}

static void raise_levels(struct workload *workload, uint32_t index,
                         struct holding held, int64_t until_ns)
{
	const struct node *node = &workload->graph->nodes.items[index];
	const struct task *task = &workload->tasks[index];
	int64_t *levels = workload->levels + task->first_level;

	if (held.since_ns > node->end_ns || until_ns < node->start_ns)
		return;
	for (size_t part = part_at(node, task, held.since_ns);
	     part <= part_at(node, task, until_ns); part++)
		levels[part] = MAX(levels[part], held.bytes);
}

static void record(struct workload *workload, uint32_t index,
                   struct holding held, int64_t until_ns)
{
	const struct step_graph *graph = workload->graph;
	const struct node *node = &graph->nodes.items[index];

	raise_levels(workload, index, held, until_ns);
	if (node->kind != NODE_OPEN)
		return;

	uint32_t close = graph->groups.items[node->group].close;
	int64_t *resident = &workload->resident_bytes[node->group];
	raise_levels(workload, close, held, until_ns);
	if (until_ns > node->end_ns &&
	    held.since_ns < graph->nodes.items[close].start_ns)
		*resident = MAX(*resident, held.bytes);
}

static void divide(const struct memory_change *change, void *context)
{
	struct divider *divider = context;
	uint32_t node = divider->workload->graph->node_of[change->process];
	struct holding *held = &divider->holdings[node];
	int64_t growth = change->bytes - change->bytes_before;

	/* Within one moment, only a last reading before a fall is real. */
	if (held->bytes > 0 &&
	    (change->time_ns > held->since_ns || change->bytes == 0))
		record(divider->workload, node, *held, change->time_ns);
	*held = (struct holding){ measure_add(held->bytes, growth),
		                  change->time_ns };
}

void workload_add_memory(struct workload *workload, const struct run *run)
{
	const struct step_graph *graph = workload->graph;
	struct divider divider = {
		.workload = workload,
		.holdings = ALLOCATE(struct holding, graph->nodes.count),
	};
	size_t count = 0;

	for (size_t i = 0; i < graph->nodes.count; i++) {
		int64_t parts =
			node_wall_ns(&graph->nodes.items[i]) / MIN_PART_NS;

		workload->tasks[i].first_level = count;
		workload->tasks[i].levels =
			(uint32_t)MIN(MAX(parts, 1), MAX_LEVELS);
		count += workload->tasks[i].levels;
	}
	workload->levels = ALLOCATE(int64_t, count);
	workload->resident_bytes = ALLOCATE(int64_t, graph->groups.count);

	memory_replay(run, divide, &divider);
	free(divider.holdings);
}
