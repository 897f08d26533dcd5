/*
 * A discrete-event simulation. When a node's dependencies are met, the
 * dispatcher gives it a job slot. It then runs on the simulated cores, one
 * segment at a time, with a timer for the end of each segment. The clock jumps
 * from timer to timer until the whole run has closed.
 */

#include "analysis/simulate/simulation.h"

#include "analysis/graph/slot_use.h"
#include "analysis/simulate/cores.h"
#include "analysis/simulate/dispatcher.h"
#include "base/memory.h"

/* Marks a timer for a crate's metadata, not for the end of a segment. */
#define METADATA_TIMER (UINT32_C(1) << 31)

/* What each further thread adds to the speed of a crate's code generation. */
#define THREAD_EFFICIENCY 0.7

struct node_state {
	uint32_t first_edge; /* out of it, or NONE */
	uint32_t unmet;      /* dependencies not yet met */
	uint32_t segment;
	float speed; /* in this segment: above 1 with more threads */
	bool has_metadata;
};

struct simulation {
	const struct workload *workload;
	const struct step_graph *graph;
	struct conditions conditions;
	struct simulated_cores cores;
	struct dispatcher *dispatcher;
	struct node_state *nodes;
	uint32_t *next_edge; /* by edge: the next out of the same node */
	int64_t bytes;
	bool done;
};

static int64_t shorten(int64_t ns, double share)
{
	return (int64_t)((double)ns * MIN(MAX(1 - share, 0), 1));
}

static struct task task_of(const struct simulation *sim, uint32_t index)
{
	const struct shortening *shares = sim->conditions.variation.shortened;
	struct task task = sim->workload->tasks[index];

	if (shares) {
		task.wall_ns = shorten(task.wall_ns, shares[index].wall);
		task.cpu_ns = shorten(task.cpu_ns, shares[index].cpu);
	}
	return task;
}

static void index_edges(struct simulation *sim)
{
	const struct step_graph *graph = sim->graph;
	struct node_state *nodes = sim->nodes;

	for (size_t i = 0; i < graph->nodes.count; i++)
		nodes[i].first_edge = NONE;
	for (uint32_t i = (uint32_t)graph->edges.count; i-- > 0;) {
		const struct edge *edge = &graph->edges.items[i];

		sim->next_edge[i] = nodes[edge->from].first_edge;
		nodes[edge->from].first_edge = i;
		nodes[edge->to].unmet++;
	}
}

/* NULL unless the node is a job of a tool such as cargo. */
static const struct slot_pool *crate_slots(const struct step_graph *graph,
                                           uint32_t index)
{
	const struct node *node = &graph->nodes.items[index];
	uint32_t slots = graph->groups.items[node->group].slots;

	if (node->kind != NODE_STEP || slots == NONE ||
	    !graph->slots.items[slots].scheduler->crates)
		return NULL;
	return &graph->slots.items[slots];
}

/* Each rustc thread takes a job slot, so fewer jobs can make a crate slower. */
static int64_t task_wall_ns(const struct simulation *sim, uint32_t index)
{
	struct task task = task_of(sim, index);

	if (sim->conditions.jobs == 0 || !crate_slots(sim->graph, index))
		return task.wall_ns;
	return MAX(task.wall_ns, task.cpu_ns / sim->conditions.jobs);
}

/*
 * Idle slots speed up a crate's code generation. We apply this only to a run
 * recorded with -j1, where the crate is known to have had one thread.
 */
static float speed_with_threads(const struct simulation *sim, uint32_t index)
{
	const struct step_graph *graph = sim->graph;
	const struct slot_pool *slots = crate_slots(graph, index);

	if (!slots || slots->limit > 1 || !graph->crates ||
	    !sim->nodes[index].has_metadata)
		return 1;

	double threads =
		MIN(graph->crates[index].parallelism,
	            dispatcher_slots_each(sim->dispatcher,
	                                  graph->nodes.items[index].group));
	return (float)(1 + THREAD_EFFICIENCY * (threads - 1));
}

static double task_cores(const struct simulation *sim, uint32_t index)
{
	return sim->nodes[index].speed * (double)task_of(sim, index).cpu_ns /
	       (double)MAX(task_wall_ns(sim, index), 1);
}

static int64_t segment_bytes(const struct simulation *sim, uint32_t index)
{
	const struct task *task = &sim->workload->tasks[index];

	return sim->workload->segment_bytes[task->first_segment +
	                                    sim->nodes[index].segment];
}

static void begin_segment(struct simulation *sim, uint32_t index)
{
	struct node_state *state = &sim->nodes[index];
	uint32_t segments = sim->workload->tasks[index].segments;
	int64_t wall_ns = task_wall_ns(sim, index);
	int64_t segment_ns = wall_ns / segments +
	                     (state->segment == 0 ? wall_ns % segments : 0);

	state->speed = speed_with_threads(sim, index);
	sim->bytes = measure_add(sim->bytes, segment_bytes(sim, index));
	cores_add_task(&sim->cores, task_cores(sim, index));
	cores_set_timer(&sim->cores, task_cores(sim, index),
	                (int64_t)((double)segment_ns / state->speed), index);
}

static void begin(struct simulation *sim, uint32_t index)
{
	const struct step_graph *graph = sim->graph;
	const struct node *node = &graph->nodes.items[index];

	if (node->kind == NODE_CLOSE)
		sim->bytes = measure_subtract(
			sim->bytes, sim->workload->resident_bytes[node->group]);
	begin_segment(sim, index);

	if (node->kind != NODE_STEP || !graph->crates ||
	    !known(graph->crates[index].metadata_ns))
		return;

	double share =
		(double)(node->launch_ns + graph->crates[index].metadata_ns) /
		(double)MAX(node->launch_ns + node_wall_ns(node), 1);
	cores_set_timer(&sim->cores, task_cores(sim, index),
	                (int64_t)(share * (double)task_wall_ns(sim, index)),
	                index | METADATA_TIMER);
}

/* Meets a node's outgoing metadata edges, or else all its other edges. */
static void meet_dependencies(struct simulation *sim, uint32_t index,
                              bool metadata)
{
	const struct step_graph *graph = sim->graph;
	struct node_state *nodes = sim->nodes;

	if (metadata && nodes[index].has_metadata)
		return;
	nodes[index].has_metadata = true;
	for (uint32_t i = nodes[index].first_edge; i != NONE;
	     i = sim->next_edge[i]) {
		const struct edge *edge = &graph->edges.items[i];

		if ((edge->reason == REASON_METADATA) != metadata ||
		    --nodes[edge->to].unmet > 0)
			continue;
		if (group_entered(graph, &graph->nodes.items[edge->to]) != NONE)
			dispatcher_offer(sim->dispatcher, edge->to);
		else
			begin(sim, edge->to);
	}
}

static void finish(struct simulation *sim, uint32_t index)
{
	const struct step_graph *graph = sim->graph;
	const struct node *node = &graph->nodes.items[index];
	uint32_t launcher = group_left(graph, node);

	if (node->kind == NODE_OPEN)
		sim->bytes = measure_add(
			sim->bytes, sim->workload->resident_bytes[node->group]);
	if (launcher != NONE)
		dispatcher_return(sim->dispatcher, index);
	meet_dependencies(sim, index, true);
	meet_dependencies(sim, index, false);
	sim->done |= index == graph->groups.items[0].close;
}

static void on_timer(struct simulation *sim, uint32_t timer)
{
	if (timer & METADATA_TIMER) {
		meet_dependencies(sim, timer & ~METADATA_TIMER, true);
		return;
	}
	cores_remove_task(&sim->cores, task_cores(sim, timer));
	sim->bytes = measure_subtract(sim->bytes, segment_bytes(sim, timer));
	if (++sim->nodes[timer].segment < sim->workload->tasks[timer].segments)
		begin_segment(sim, timer);
	else
		finish(sim, timer);
}

static void run_due_events(struct simulation *sim)
{
	for (uint32_t next;;) {
		if ((next = cores_expired_timer(&sim->cores)) != NONE)
			on_timer(sim, next);
		else if ((next = dispatcher_next(sim->dispatcher)) != NONE)
			begin(sim, next);
		else
			return;
	}
}

/*
 * A nested tool can hold the last slot while it waits for a file from a job
 * outside it. We break that deadlock by starting a job without a slot.
 */
static bool advance(struct simulation *sim)
{
	if (cores_advance(&sim->cores))
		return true;

	uint32_t next = dispatcher_force(sim->dispatcher);
	if (next != NONE)
		begin(sim, next);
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
	struct simulation sim = {
		.workload = workload,
		.graph = graph,
		.conditions = conditions,
		.cores.count = conditions.cores,
		.dispatcher = dispatcher_new(graph, conditions.jobs,
		                             conditions.variation.first),
		.nodes = ALLOCATE(struct node_state, graph->nodes.count),
		.next_edge = ALLOCATE(uint32_t, graph->edges.count),
	};
	int64_t peak_bytes = 0;

	index_edges(&sim);
	begin(&sim, 0);
	do {
		run_due_events(&sim);
		peak_bytes = MAX(peak_bytes, sim.bytes);
	} while (!sim.done && advance(&sim));

	struct prediction prediction = {
		.jobs = conditions.jobs ? conditions.jobs
		                        : recorded_jobs(graph),
		.most_running = dispatcher_most_running(sim.dispatcher),
		.wall_ns =
			(int64_t)MIN(sim.cores.now_ns, (double)MEASURE_LIMIT),
		.peak_bytes = peak_bytes > 0 ? peak_bytes : UNKNOWN,
	};
	if (prediction.jobs == 0 || prediction.jobs == NONE)
		prediction.jobs = prediction.most_running;

	cores_release(&sim.cores);
	dispatcher_free(sim.dispatcher);
	free(sim.nodes);
	free(sim.next_edge);
	return prediction;
}

struct prediction simulate_within(const struct workload *workload,
                                  struct conditions conditions, int64_t bytes)
{
	conditions.jobs = conditions.jobs ? conditions.jobs : NONE;

	struct prediction best = simulate(workload, conditions);
	if (best.peak_bytes <= bytes)
		return best;

	/* More jobs can lower the peak, so double from 1 before bisecting. */
	uint32_t too_many = best.most_running;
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
	best.memory_limited = true;
	return best;
}
