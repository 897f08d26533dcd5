#include "analysis/simulate/dispatcher.h"

#include "analysis/graph/slot_use.h"
#include "analysis/simulate/preference.h"
#include "base/heap.h"
#include "base/memory.h"

/* make's jobs start in the recorded order, pass by pass; others' by rank. */
struct backlog {
	struct heap ready; /* by pass or rank */
	int64_t pass;
	uint32_t reached; /* the node that the tool has come to in it */
	uint32_t next_in_line;
	bool in_line;
};

/* The groups that wait for a spare slot, which they take in turns. */
struct line {
	uint32_t first;
	uint32_t last;
};

struct dispatcher {
	const struct step_graph *graph;
	uint32_t jobs;
	uint32_t widest;
	uint32_t *ranks;
	struct slot_use use;
	struct backlog *backlogs; /* by group */
	struct line *lines;       /* by slots */
	VECTOR(uint32_t) stirred_groups;
	VECTOR(uint32_t) stirred_slots;
};

struct dispatcher *dispatcher_new(const struct step_graph *graph, uint32_t jobs)
{
	struct dispatcher *dispatcher = ALLOCATE(struct dispatcher, 1);

	*dispatcher = (struct dispatcher){
		.graph = graph,
		.jobs = jobs,
		.widest = 1,
		.ranks = rank_jobs(graph),
		.use = slot_use_new(graph),
		.backlogs = ALLOCATE(struct backlog, graph->groups.count),
		.lines = ALLOCATE(struct line, graph->slots.count),
	};
	for (size_t i = 0; i < graph->slots.count; i++)
		dispatcher->lines[i].first = NONE;
	return dispatcher;
}

void dispatcher_free(struct dispatcher *dispatcher)
{
	for (size_t i = 0; i < dispatcher->graph->groups.count; i++)
		VECTOR_RELEASE(&dispatcher->backlogs[i].ready);
	VECTOR_RELEASE(&dispatcher->stirred_groups);
	VECTOR_RELEASE(&dispatcher->stirred_slots);
	slot_use_release(&dispatcher->use);
	free(dispatcher->ranks);
	free(dispatcher->backlogs);
	free(dispatcher->lines);
	free(dispatcher);
}

static bool goes_in_passes(const struct step_graph *graph, uint32_t group)
{
	uint32_t slots = graph->groups.items[group].slots;

	return slots != NONE && graph->slots.items[slots].scheduler->in_passes;
}

void dispatcher_offer(struct dispatcher *dispatcher, uint32_t node)
{
	const struct step_graph *graph = dispatcher->graph;
	uint32_t group = node_launcher(graph, &graph->nodes.items[node]);
	struct backlog *backlog = &dispatcher->backlogs[group];

	heap_push(&backlog->ready,
	          goes_in_passes(graph, group)
	                  ? backlog->pass + (node < backlog->reached)
	                  : dispatcher->ranks[node],
	          node);
	VECTOR_PUSH(&dispatcher->stirred_groups, group);
}

void dispatcher_return(struct dispatcher *dispatcher, uint32_t group)
{
	slot_return(&dispatcher->use, group);
	VECTOR_PUSH(&dispatcher->stirred_groups, group);
}

/* make picks its next job first, and then waits for a slot to run it in. */
static void walk_on(struct backlog *backlog)
{
	if (heap_due(&backlog->ready, backlog->pass)) {
		backlog->reached = backlog->ready.items[0].index;
	} else {
		backlog->pass++;
		backlog->reached = 0;
	}
}

static uint32_t launch(struct dispatcher *dispatcher, uint32_t group)
{
	const struct step_graph *graph = dispatcher->graph;
	struct backlog *backlog = &dispatcher->backlogs[group];
	uint32_t slots = graph->groups.items[group].slots;
	uint32_t node = heap_pop(&backlog->ready).index;

	slot_take(&dispatcher->use, group);
	VECTOR_PUSH(&dispatcher->stirred_groups, group);
	if (slots == NONE)
		return node;

	dispatcher->widest =
		MAX(dispatcher->widest, dispatcher->use.spares[slots] + 1);
	if (goes_in_passes(graph, group))
		walk_on(backlog);
	return node;
}

static void join_line(struct dispatcher *dispatcher, uint32_t group,
                      uint32_t slots)
{
	struct backlog *backlog = &dispatcher->backlogs[group];
	struct line *line = &dispatcher->lines[slots];

	if (backlog->in_line)
		return;
	backlog->in_line = true;
	backlog->next_in_line = NONE;
	if (line->first == NONE)
		line->first = group;
	else
		dispatcher->backlogs[line->last].next_in_line = group;
	line->last = group;
}

/* Starts what needs no spare slot, and lines the group up for the rest. */
static uint32_t serve_group(struct dispatcher *dispatcher, uint32_t group)
{
	uint32_t slots = dispatcher->graph->groups.items[group].slots;
	bool has_ready = dispatcher->backlogs[group].ready.count > 0;

	if (has_ready && (slots == NONE || dispatcher->use.running[group] == 0))
		return launch(dispatcher, group);
	if (slots != NONE) {
		if (has_ready)
			join_line(dispatcher, group, slots);
		VECTOR_PUSH(&dispatcher->stirred_slots, slots);
	}
	return NONE;
}

static uint32_t serve_line(struct dispatcher *dispatcher, uint32_t slots,
                           uint32_t limit)
{
	struct line *line = &dispatcher->lines[slots];

	while (line->first != NONE &&
	       dispatcher->use.spares[slots] + 1 < limit) {
		uint32_t group = line->first;
		struct backlog *backlog = &dispatcher->backlogs[group];

		line->first = backlog->next_in_line;
		backlog->in_line = false;
		if (backlog->ready.count > 0)
			return launch(dispatcher, group);
	}
	return NONE;
}

static uint32_t limit_of(const struct dispatcher *dispatcher, uint32_t index)
{
	const struct slots *slots = &dispatcher->graph->slots.items[index];

	return dispatcher->jobs == 0 || slots->pinned ? slots->limit
	                                              : dispatcher->jobs;
}

uint32_t dispatcher_next(struct dispatcher *dispatcher)
{
	typeof(dispatcher->stirred_groups) *groups =
		&dispatcher->stirred_groups;
	typeof(dispatcher->stirred_slots) *slots = &dispatcher->stirred_slots;
	uint32_t node = NONE;

	while (node == NONE && groups->count > 0)
		node = serve_group(dispatcher, groups->items[--groups->count]);
	while (node == NONE && slots->count > 0) {
		uint32_t stirred = slots->items[--slots->count];

		node = serve_line(dispatcher, stirred,
		                  limit_of(dispatcher, stirred));
	}
	return node;
}

uint32_t dispatcher_force(struct dispatcher *dispatcher)
{
	uint32_t node = NONE;

	for (uint32_t i = 0; node == NONE && i < dispatcher->graph->slots.count;
	     i++)
		node = serve_line(dispatcher, i, NONE);
	return node;
}

double dispatcher_slots_each(const struct dispatcher *dispatcher,
                             uint32_t group)
{
	uint32_t slots = dispatcher->graph->groups.items[group].slots;
	double idle = (double)limit_of(dispatcher, slots) - 1 -
	              dispatcher->use.spares[slots];

	if (dispatcher->backlogs[group].ready.count > 0)
		return 1;
	return 1 + MAX(idle, 0) / dispatcher->use.running[group];
}

uint32_t dispatcher_widest(const struct dispatcher *dispatcher)
{
	return dispatcher->widest;
}
