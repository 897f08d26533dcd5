/* Replays the run's memory changes to find the peak of each node's segments. */

#include "analysis/simulate/workload.h"
#include "analysis/totals/memory_use.h"
#include "base/memory.h"

/* Two sampling intervals: a shorter segment would add no detail. */
#define MIN_SEGMENT_NS (20 * MILLISECOND)

enum {
	MAX_SEGMENTS = 16,
};

/* The memory that a step or a group holds now, and since when. */
struct held_memory {
	int64_t bytes;
	int64_t since_ns;
};

struct memory_split {
	struct workload *workload;
	struct held_memory *held; /* by node */
};

static size_t segment_at(const struct node *node, const struct task *task,
                         int64_t time_ns)
{
	double share = (double)MAX(time_ns - node->start_ns, 0) /
	               (double)MAX(node_wall_ns(node), 1);

	return (size_t)MIN(share * task->segments, task->segments - 1);
}

static void raise_segments(struct workload *workload, uint32_t index,
                           struct held_memory held, int64_t until_ns)
{
	const struct node *node = &workload->graph->nodes.items[index];
	const struct task *task = &workload->tasks[index];
	int64_t *peaks = workload->segment_bytes + task->first_segment;

	if (held.since_ns > node->end_ns || until_ns < node->start_ns)
		return;
	for (size_t segment = segment_at(node, task, held.since_ns);
	     segment <= segment_at(node, task, until_ns); segment++)
		peaks[segment] = MAX(peaks[segment], held.bytes);
}

static void record(struct workload *workload, uint32_t index,
                   struct held_memory held, int64_t until_ns)
{
	const struct step_graph *graph = workload->graph;
	const struct node *node = &graph->nodes.items[index];

	raise_segments(workload, index, held, until_ns);
	if (node->kind != NODE_OPEN)
		return;

	uint32_t close = graph->groups.items[node->group].close;
	int64_t *resident = &workload->resident_bytes[node->group];
	raise_segments(workload, close, held, until_ns);
	if (until_ns > node->end_ns &&
	    held.since_ns < graph->nodes.items[close].start_ns)
		*resident = MAX(*resident, held.bytes);
}

static void on_memory_change(const struct memory_change *change, void *context)
{
	struct memory_split *split = context;
	uint32_t node = split->workload->graph->node_of[change->process];
	struct held_memory *held = &split->held[node];
	int64_t growth = change->bytes - change->bytes_before;

	/* Skip values that lasted no time, unless a process ends here. */
	if (held->bytes > 0 &&
	    (change->time_ns > held->since_ns || change->bytes == 0))
		record(split->workload, node, *held, change->time_ns);
	*held = (struct held_memory){ measure_add(held->bytes, growth),
		                      change->time_ns };
}

void workload_add_memory(struct workload *workload, const struct run *run)
{
	const struct step_graph *graph = workload->graph;
	struct memory_split split = {
		.workload = workload,
		.held = ALLOCATE(struct held_memory, graph->nodes.count),
	};
	size_t count = 0;

	for (size_t i = 0; i < graph->nodes.count; i++) {
		int64_t segments =
			node_wall_ns(&graph->nodes.items[i]) / MIN_SEGMENT_NS;

		workload->tasks[i].first_segment = count;
		workload->tasks[i].segments =
			(uint32_t)MIN(MAX(segments, 1), MAX_SEGMENTS);
		count += workload->tasks[i].segments;
	}
	workload->segment_bytes = ALLOCATE(int64_t, count);
	workload->resident_bytes = ALLOCATE(int64_t, graph->groups.count);

	memory_replay(run, on_memory_change, &split);
	free(split.held);
}
