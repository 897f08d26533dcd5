/*
 * Each group has a queue of ready jobs. Most tools start them by priority. make
 * walks its targets in passes, so a job that becomes ready behind make's
 * position waits for the next pass. A group's first job needs no spare slot.
 * For further jobs, the groups that share a slot pool take turns. A job of a
 * ninja pool joins its queue only when that pool has room.
 */

#include "analysis/simulate/dispatcher.h"

#include "analysis/graph/slot_use.h"
#include "analysis/simulate/priority.h"
#include "base/heap.h"
#include "base/memory.h"

struct ready_queue {
	struct heap ready; /* by pass or priority */
	int64_t pass;
	uint32_t position; /* the node that make has reached in this pass */
	bool waiting;      /* for a spare slot */
};

struct pool_queue {
	struct heap delayed; /* by priority */
	uint32_t admitted;
};

typedef VECTOR(uint32_t) index_stack;

struct dispatcher {
	const struct step_graph *graph;
	uint32_t jobs;
	uint32_t first;
	uint32_t most_running;
	uint32_t *priorities;
	struct slot_use use;
	struct ready_queue *queues; /* by group */
	struct heap *waiters; /* by slot pool: groups, oldest ticket first */
	struct pool_queue *job_pools;
	int64_t tickets;
	index_stack changed_groups, changed_pools;
};

struct dispatcher *dispatcher_new(const struct step_graph *graph, uint32_t jobs,
                                  uint32_t first)
{
	struct dispatcher *dispatcher = ALLOCATE(struct dispatcher, 1);

	*dispatcher = (struct dispatcher){
		.graph = graph,
		.jobs = jobs,
		.first = first,
		.most_running = 1,
		.priorities = job_priorities(graph),
		.use = slot_use_new(graph),
		.queues = ALLOCATE(struct ready_queue, graph->groups.count),
		.waiters = ALLOCATE(struct heap, graph->slots.count),
		.job_pools =
			ALLOCATE(struct pool_queue, graph->pool_depths.count),
	};
	return dispatcher;
}

void dispatcher_free(struct dispatcher *dispatcher)
{
	for (size_t i = 0; i < dispatcher->graph->groups.count; i++)
		VECTOR_RELEASE(&dispatcher->queues[i].ready);
	for (size_t i = 0; i < dispatcher->graph->slots.count; i++)
		VECTOR_RELEASE(&dispatcher->waiters[i]);
	for (size_t i = 0; i < dispatcher->graph->pool_depths.count; i++)
		VECTOR_RELEASE(&dispatcher->job_pools[i].delayed);
	VECTOR_RELEASE(&dispatcher->changed_groups);
	VECTOR_RELEASE(&dispatcher->changed_pools);
	slot_use_release(&dispatcher->use);
	free(dispatcher->priorities);
	free(dispatcher->queues);
	free(dispatcher->waiters);
	free(dispatcher->job_pools);
	free(dispatcher);
}

static bool goes_in_passes(const struct step_graph *graph, uint32_t group)
{
	return graph->groups.items[group].scheduler->in_passes;
}

static void enqueue(struct dispatcher *dispatcher, uint32_t node)
{
	const struct step_graph *graph = dispatcher->graph;
	uint32_t group = node_launcher(graph, &graph->nodes.items[node]);
	struct ready_queue *queue = &dispatcher->queues[group];
	int64_t rank = goes_in_passes(graph, group)
	                       ? queue->pass + (node < queue->position)
	                       : dispatcher->priorities[node];

	/* A recipe keeps its slot from line to line. */
	if (graph->nodes.items[node].continues)
		rank = -2;
	else if (node == dispatcher->first)
		rank = -1;
	heap_push(&queue->ready, rank, node);
	VECTOR_PUSH(&dispatcher->changed_groups, group);
}

static uint32_t job_pool_of(const struct step_graph *graph, uint32_t node)
{
	return graph->pool_of ? graph->pool_of[node] : NONE;
}

static void admit(struct dispatcher *dispatcher, uint32_t pool)
{
	struct pool_queue *queue = &dispatcher->job_pools[pool];

	if (queue->delayed.count > 0 &&
	    queue->admitted < dispatcher->graph->pool_depths.items[pool]) {
		queue->admitted++;
		enqueue(dispatcher, heap_pop(&queue->delayed).index);
	}
}

void dispatcher_offer(struct dispatcher *dispatcher, uint32_t node)
{
	uint32_t pool = job_pool_of(dispatcher->graph, node);

	if (pool == NONE) {
		enqueue(dispatcher, node);
		return;
	}
	heap_push(&dispatcher->job_pools[pool].delayed,
	          dispatcher->priorities[node], node);
	admit(dispatcher, pool);
}

void dispatcher_return(struct dispatcher *dispatcher, uint32_t node)
{
	const struct step_graph *graph = dispatcher->graph;
	uint32_t group = node_launcher(graph, &graph->nodes.items[node]);
	uint32_t pool = job_pool_of(graph, node);

	slot_return(&dispatcher->use, group);
	VECTOR_PUSH(&dispatcher->changed_groups, group);
	if (pool != NONE) {
		dispatcher->job_pools[pool].admitted--;
		admit(dispatcher, pool);
	}
}

/* make picks its next job first, and then waits for a slot to run it in. */
static void advance_pass(struct ready_queue *queue)
{
	if (heap_due(&queue->ready, queue->pass)) {
		queue->position = queue->ready.items[0].index;
	} else {
		queue->pass++;
		queue->position = 0;
	}
}

static uint32_t launch(struct dispatcher *dispatcher, uint32_t group)
{
	const struct step_graph *graph = dispatcher->graph;
	struct ready_queue *queue = &dispatcher->queues[group];
	uint32_t slots = graph->groups.items[group].slots;
	uint32_t node = heap_pop(&queue->ready).index;

	slot_take(&dispatcher->use, group);
	VECTOR_PUSH(&dispatcher->changed_groups, group);
	if (slots == NONE)
		return node;

	dispatcher->most_running = MAX(dispatcher->most_running,
	                               dispatcher->use.spares[slots] + 1);
	if (goes_in_passes(graph, group))
		advance_pass(queue);
	return node;
}

/* Starts a job that needs no spare slot, or else makes the group wait. */
static uint32_t serve_group(struct dispatcher *dispatcher, uint32_t group)
{
	uint32_t slots = dispatcher->graph->groups.items[group].slots;
	struct ready_queue *queue = &dispatcher->queues[group];

	if (queue->ready.count > 0 &&
	    (slots == NONE || dispatcher->use.running[group] == 0))
		return launch(dispatcher, group);
	if (slots == NONE)
		return NONE;
	if (queue->ready.count > 0 && !queue->waiting) {
		queue->waiting = true;
		heap_push(&dispatcher->waiters[slots], dispatcher->tickets++,
		          group);
	}
	VECTOR_PUSH(&dispatcher->changed_pools, slots);
	return NONE;
}

static uint32_t serve_waiters(struct dispatcher *dispatcher, uint32_t slots,
                              uint32_t limit)
{
	struct heap *waiters = &dispatcher->waiters[slots];

	while (waiters->count > 0 &&
	       dispatcher->use.spares[slots] + 1 < limit) {
		uint32_t group = heap_pop(waiters).index;
		struct ready_queue *queue = &dispatcher->queues[group];

		queue->waiting = false;
		if (queue->ready.count > 0)
			return launch(dispatcher, group);
	}
	return NONE;
}

static uint32_t limit_of(const struct dispatcher *dispatcher, uint32_t index)
{
	const struct slot_pool *slots = &dispatcher->graph->slots.items[index];

	return dispatcher->jobs == 0 || slots->pinned ? slots->limit
	                                              : dispatcher->jobs;
}

uint32_t dispatcher_next(struct dispatcher *dispatcher)
{
	index_stack *groups = &dispatcher->changed_groups;
	index_stack *pools = &dispatcher->changed_pools;
	uint32_t node = NONE;

	while (node == NONE && groups->count > 0)
		node = serve_group(dispatcher, groups->items[--groups->count]);
	while (node == NONE && pools->count > 0) {
		uint32_t pool = pools->items[--pools->count];

		node = serve_waiters(dispatcher, pool,
		                     limit_of(dispatcher, pool));
	}
	return node;
}

uint32_t dispatcher_force(struct dispatcher *dispatcher)
{
	uint32_t node = NONE;

	for (uint32_t i = 0; node == NONE && i < dispatcher->graph->slots.count;
	     i++)
		node = serve_waiters(dispatcher, i, NONE);
	return node;
}

double dispatcher_slots_each(const struct dispatcher *dispatcher,
                             uint32_t group)
{
	uint32_t slots = dispatcher->graph->groups.items[group].slots;
	double idle = (double)limit_of(dispatcher, slots) - 1 -
	              dispatcher->use.spares[slots];

	if (dispatcher->queues[group].ready.count > 0)
		return 1;
	return 1 + MAX(idle, 0) / dispatcher->use.running[group];
}

uint32_t dispatcher_most_running(const struct dispatcher *dispatcher)
{
	return dispatcher->most_running;
}
