#include "analysis/simulate/simulation.h"

#include "analysis/graph/slot_use.h"
#include "analysis/simulate/cores.h"
#include "analysis/simulate/dispatcher.h"
#include "base/memory.h"

/* Marks an alarm for a crate's metadata, rather than for its next level. */
#define METADATA_ALARM (UINT32_C(1) << 31)

/* What each further thread adds to the speed of a crate's code generation. */
#define THREAD_YIELD 0.7

struct progress {
	uint32_t first_edge; /* out of it, in `outgoing` */
	uint32_t unmet;      /* edges into it */
	uint32_t level;
	float speed; /* in this level, by its threads */
	bool has_metadata;
};

struct replay {
	const struct workload *workload;
	const struct step_graph *graph;
	struct conditions conditions;
	struct machine machine;
	struct dispatcher *dispatcher;
	struct progress *nodes;
	uint32_t *outgoing; /* the edges, by source */
	int64_t bytes;
	bool done;
};

static void index_edges(struct replay *replay)
{
	const struct step_graph *graph = replay->graph;
	struct progress *nodes = replay->nodes;

	FOR_EACH (edge, &graph->edges) {
		nodes[edge->from].first_edge++;
		nodes[edge->to].unmet++;
	}
	for (size_t i = 1; i <= graph->nodes.count; i++)
		nodes[i].first_edge += nodes[i - 1].first_edge;
	for (uint32_t i = (uint32_t)graph->edges.count; i-- > 0;)
		replay->outgoing[--nodes[graph->edges.items[i].from]
		                           .first_edge] = i;
}

/* NULL unless the node is a job of a tool such as cargo. */
static const struct slots *crate_slots(const struct step_graph *graph,
                                       uint32_t index)
{
	const struct node *node = &graph->nodes.items[index];
	uint32_t slots = graph->groups.items[node->group].slots;

	if (node->kind != NODE_STEP || slots == NONE ||
	    !graph->slots.items[slots].scheduler->crates)
		return NULL;
	return &graph->slots.items[slots];
}

/* rustc takes a job slot for each thread, so it has no more than there are. */
static int64_t task_wall_ns(const struct replay *replay, uint32_t index)
{
	const struct task *task = &replay->workload->tasks[index];

	if (replay->conditions.jobs == 0 || !crate_slots(replay->graph, index))
		return task->wall_ns;
	return MAX(task->wall_ns, task->cpu_ns / replay->conditions.jobs);
}

/* Only a crate that was recorded with one job is known to have had one thread.
 */
static float speed_with_threads(const struct replay *replay, uint32_t index)
{
	const struct step_graph *graph = replay->graph;
	const struct slots *slots = crate_slots(graph, index);

	if (!slots || slots->limit > 1 || !graph->crates ||
	    !replay->nodes[index].has_metadata)
		return 1;

	double threads =
		MIN(graph->crates[index].parallelism,
	            dispatcher_slots_each(replay->dispatcher,
	                                  graph->nodes.items[index].group));
	return (float)(1 + THREAD_YIELD * (threads - 1));
}

static double task_cores(const struct replay *replay, uint32_t index)
{
	return replay->nodes[index].speed *
	       (double)replay->workload->tasks[index].cpu_ns /
	       (double)MAX(task_wall_ns(replay, index), 1);
}

static int64_t level_bytes(const struct replay *replay, uint32_t index)
{
	const struct task *task = &replay->workload->tasks[index];
	uint32_t level = replay->nodes[index].level;

	return level < task->levels
	               ? replay->workload->levels[task->first_level + level]
	               : 0;
}

static void begin_level(struct replay *replay, uint32_t index)
{
	struct progress *progress = &replay->nodes[index];
	uint32_t levels = replay->workload->tasks[index].levels;
	int64_t wall_ns = task_wall_ns(replay, index);
	int64_t level_ns = wall_ns / levels +
	                   (progress->level == 0 ? wall_ns % levels : 0);

	progress->speed = speed_with_threads(replay, index);
	replay->bytes = measure_add(replay->bytes, level_bytes(replay, index));
	machine_add(&replay->machine, task_cores(replay, index));
	machine_set_alarm(&replay->machine, task_cores(replay, index),
	                  (int64_t)((double)level_ns / progress->speed), index);
}

static void begin(struct replay *replay, uint32_t index)
{
	const struct step_graph *graph = replay->graph;
	const struct node *node = &graph->nodes.items[index];

	if (node->kind == NODE_CLOSE)
		replay->bytes = measure_subtract(
			replay->bytes,
			replay->workload->resident_bytes[node->group]);
	begin_level(replay, index);

	if (node->kind != NODE_STEP || !graph->crates ||
	    !known(graph->crates[index].metadata_ns))
		return;

	double share =
		(double)(node->lead_ns + graph->crates[index].metadata_ns) /
		(double)MAX(node->lead_ns + node_wall_ns(node), 1);
	machine_set_alarm(
		&replay->machine, task_cores(replay, index),
		(int64_t)(share * (double)task_wall_ns(replay, index)),
		index | METADATA_ALARM);
}

/* Meets the edges out of a node that wait for its metadata, or the others. */
static void release(struct replay *replay, uint32_t index, bool metadata)
{
	const struct step_graph *graph = replay->graph;
	struct progress *nodes = replay->nodes;

	if (metadata && nodes[index].has_metadata)
		return;
	nodes[index].has_metadata = true;
	for (uint32_t i = nodes[index].first_edge;
	     i < nodes[index + 1].first_edge; i++) {
		const struct edge *edge =
			&graph->edges.items[replay->outgoing[i]];

		if ((edge->reason == REASON_METADATA) != metadata ||
		    --nodes[edge->to].unmet > 0)
			continue;
		if (node_enters(graph, &graph->nodes.items[edge->to]) != NONE)
			dispatcher_offer(replay->dispatcher, edge->to);
		else
			begin(replay, edge->to);
	}
}

static void finish(struct replay *replay, uint32_t index)
{
	const struct step_graph *graph = replay->graph;
	const struct node *node = &graph->nodes.items[index];
	uint32_t launcher = node_leaves(graph, node);

	if (node->kind == NODE_OPEN)
		replay->bytes = measure_add(
			replay->bytes,
			replay->workload->resident_bytes[node->group]);
	if (launcher != NONE)
		dispatcher_return(replay->dispatcher, launcher);
	release(replay, index, true);
	release(replay, index, false);
	replay->done |= index == graph->groups.items[0].close;
}

static void ring(struct replay *replay, uint32_t alarm)
{
	if (alarm & METADATA_ALARM) {
		release(replay, alarm & ~METADATA_ALARM, true);
		return;
	}
	machine_remove(&replay->machine, task_cores(replay, alarm));
	replay->bytes =
		measure_subtract(replay->bytes, level_bytes(replay, alarm));
	if (++replay->nodes[alarm].level <
	    replay->workload->tasks[alarm].levels)
		begin_level(replay, alarm);
	else
		finish(replay, alarm);
}

/* Does all that happens at the present moment. */
static void settle(struct replay *replay)
{
	for (uint32_t next;;) {
		if ((next = machine_due_alarm(&replay->machine)) != NONE)
			ring(replay, next);
		else if ((next = dispatcher_next(replay->dispatcher)) != NONE)
			begin(replay, next);
		else
			return;
	}
}

/*
 * A nested tool may hold the last slot while it waits for a file from outside,
 * which was only there by luck. The one that writes it then runs regardless.
 */
static bool go_on(struct replay *replay)
{
	if (machine_advance(&replay->machine))
		return true;

	uint32_t next = dispatcher_force(replay->dispatcher);
	if (next != NONE)
		begin(replay, next);
	return next != NONE;
}

uint32_t recorded_jobs(const struct step_graph *graph)
{
	size_t *steps = ALLOCATE(size_t, graph->slots.count), most = 0;
	uint32_t jobs = 0;

	FOR_EACH (node, &graph->nodes) {
		uint32_t slots = graph->groups.items[node->group].slots;

		if (node->kind == NODE_STEP && slots != NONE &&
		    ++steps[slots] > most) {
			most = steps[slots];
			jobs = graph->slots.items[slots].limit;
		}
	}
	free(steps);
	return jobs;
}

struct prediction simulate(const struct workload *workload,
                           struct conditions conditions)
{
	const struct step_graph *graph = workload->graph;
	struct replay replay = {
		.workload = workload,
		.graph = graph,
		.conditions = conditions,
		.machine.cores = conditions.cores,
		.dispatcher = dispatcher_new(graph, conditions.jobs),
		.nodes = ALLOCATE(struct progress, graph->nodes.count + 1),
		.outgoing = ALLOCATE(uint32_t, graph->edges.count),
	};
	int64_t peak_bytes = 0;

	index_edges(&replay);
	begin(&replay, 0);
	do {
		settle(&replay);
		peak_bytes = MAX(peak_bytes, replay.bytes);
	} while (!replay.done && go_on(&replay));

	struct prediction prediction = {
		.jobs = conditions.jobs ? conditions.jobs
		                        : recorded_jobs(graph),
		.widest = dispatcher_widest(replay.dispatcher),
		.wall_ns = (int64_t)MIN(replay.machine.now_ns,
		                        (double)MEASURE_LIMIT),
		.peak_bytes = peak_bytes > 0 ? peak_bytes : UNKNOWN,
	};
	if (prediction.jobs == 0 || prediction.jobs == NONE)
		prediction.jobs = prediction.widest;

	machine_release(&replay.machine);
	dispatcher_free(replay.dispatcher);
	free(replay.nodes);
	free(replay.outgoing);
	return prediction;
}

struct prediction simulate_within(const struct workload *workload,
                                  struct conditions conditions, int64_t bytes)
{
	conditions.jobs = conditions.jobs ? conditions.jobs : NONE;

	struct prediction best = simulate(workload, conditions);
	if (best.peak_bytes <= bytes)
		return best;

	/* Peaks may dip as jobs grow, so this climbs from below. */
	uint32_t too_many = best.widest;
	conditions.jobs = 1;
	best = simulate(workload, conditions);
	while (best.peak_bytes <= bytes && best.jobs + 1 < too_many) {
		conditions.jobs =
			best.jobs + MIN(best.jobs, (too_many - best.jobs) / 2);

		struct prediction tried = simulate(workload, conditions);
		if (tried.peak_bytes <= bytes)
			best = tried;
		else
			too_many = conditions.jobs;
	}
	best.lacks_memory = true;
	return best;
}
