/*
 * Adds the graph's edges, in one sweep through the recorded starts and ends.
 *
 * In a script, each member depends on all that ended before it started. A job
 * of a build tool depends on the steps that wrote its input files, and then:
 * - If it started late although a job slot was free, the tool had nothing
 *   ready. So it depends on the job whose end woke the tool: the trigger.
 * - Otherwise we assume what is usual: see add_assumed().
 */

#include "analysis/graph/slot_use.h"
#include "analysis/graph/step_passes.h"
#include "base/memory.h"

/* A build tool may take this long to fill a slot, on a busy machine. */
#define REACTION_NS (10 * MILLISECOND)
/* A slot that stays free this long proves that no job was ready. */
#define SURELY_IDLE_NS (100 * MILLISECOND)

struct pool_state {
	int64_t event_ns;      /* the last start or end of a member */
	int64_t free_since_ns; /* since when a slot has been free */
	int64_t idle_ns;       /* when the tool last had no job ready */
	bool idle;             /* no job has started since `idle_ns` */
};

struct group_state {
	/* Members that have ended, whose output nothing is known to read. */
	VECTOR(uint32_t) unconsumed;
	/* The node that later members wait for, from node `barrier_since`. */
	uint32_t barrier;
	uint32_t barrier_since;

	/* The member whose end last woke the idle tool. */
	uint32_t trigger;
	int64_t idle_ns;
	size_t unconsumed_at_trigger;

	uint32_t just_ended; /* if no member has started since */
	uint32_t headers;    /* joins the unconsumed header generators */
	bool past_probes;
};

struct edge_sweep {
	struct step_graph *graph;
	const struct run *run;
	const struct file_dependencies *files;
	size_t next_file_edge;
	struct pool_state *slots;
	struct group_state *groups;
	struct slot_use use;
	uint32_t current; /* the node that is starting */
	int64_t ready_ns; /* when its edges so far let it start */
};

static struct node *node_at(const struct edge_sweep *sweep, uint32_t index)
{
	return &sweep->graph->nodes.items[index];
}

static void depend(struct edge_sweep *sweep, uint32_t on, enum reason reason)
{
	struct edge edge = { on, sweep->current, reason };

	VECTOR_PUSH(&sweep->graph->edges, edge);
	sweep->ready_ns =
		MAX(sweep->ready_ns, node_at(sweep, on)->start_ns +
	                                     edge_span_ns(sweep->graph, &edge));
}

/*
 * Returns a node that finishes when `nodes` and `also` (or NONE) all have. With
 * it, N steps that wait for M others need N + M edges, not N * M.
 */
static uint32_t join(struct edge_sweep *sweep, const uint32_t *nodes,
                     size_t count, uint32_t also)
{
	struct step_graph *graph = sweep->graph;
	uint32_t index = (uint32_t)graph->nodes.count;
	struct node node = { INT64_MIN, .process = NONE, .kind = NODE_JOIN };

	if (count == 0)
		return also;
	if (count == 1 && (also == NONE || also == nodes[0]))
		return nodes[0];
	for (size_t i = 0; i < count + (also != NONE); i++) {
		uint32_t from = i < count ? nodes[i] : also;

		VECTOR_PUSH(&graph->edges,
		            (struct edge){ from, index, REASON_ORDER });
		node.start_ns =
			MAX(node.start_ns, node_at(sweep, from)->end_ns);
	}
	node.end_ns = node.start_ns;
	VECTOR_PUSH(&graph->nodes, node);
	return index;
}

/* Removes the first `count` unconsumed members and joins them with `also`. */
static uint32_t join_unconsumed(struct edge_sweep *sweep,
                                struct group_state *group, size_t count,
                                uint32_t also)
{
	uint32_t *unconsumed = group->unconsumed.items;
	uint32_t joined = join(sweep, unconsumed, count, also);

	group->unconsumed.count -= count;
	for (size_t i = 0; count > 0 && i < group->unconsumed.count; i++)
		unconsumed[i] = unconsumed[count + i];
	group->unconsumed_at_trigger = 0;
	return joined;
}

/* Makes later members wait for every member that has ended so far. */
static void advance_barrier(struct edge_sweep *sweep, struct group_state *group)
{
	if (group->unconsumed.count == 0)
		return;

	/* A member that waited for the old barrier already implies it. */
	const struct node *last =
		node_at(sweep, *VECTOR_LAST(&group->unconsumed));
	uint32_t first = last->kind == NODE_CLOSE
	                         ? sweep->graph->groups.items[last->group].open
	                         : *VECTOR_LAST(&group->unconsumed);
	group->barrier = join_unconsumed(
		sweep, group, group->unconsumed.count,
		first >= group->barrier_since ? NONE : group->barrier);
	group->barrier_since = sweep->current;
}

/* Returns whether the node reads a file from a member of its own group. */
static bool add_file_edges(struct edge_sweep *sweep, uint32_t launcher)
{
	const struct file_dependencies *files = sweep->files;
	bool sibling = false;

	for (; sweep->next_file_edge < files->edges.count;
	     sweep->next_file_edge++) {
		const struct edge *edge =
			&files->edges.items[sweep->next_file_edge];

		if (edge->to != sweep->current)
			break;
		depend(sweep, edge->from, edge->reason);
		sibling |=
			node_launcher(sweep->graph,
		                      node_at(sweep, edge->from)) == launcher;
	}
	return sibling;
}

/* Returns whether the node is known to have waited while a slot was free. */
static bool add_observed(struct edge_sweep *sweep, struct group_state *group,
                         bool reads_sibling)
{
	if (group->trigger == NONE ||
	    sweep->ready_ns >= group->idle_ns - REACTION_NS)
		return false;

	/*
	 * The times show only the last job that it waited for. If its files
	 * name no job either, we add every earlier unconsumed job.
	 */
	if (!reads_sibling)
		group->trigger = join_unconsumed(sweep, group,
		                                 group->unconsumed_at_trigger,
		                                 group->trigger);
	depend(sweep, group->trigger, REASON_OBSERVED);
	return true;
}

/*
 * make starts a process for each recipe line. A short step that only writes a
 * file, like `touch $@`, probably ends the recipe of the step before it.
 */
static bool ends_recipe(const struct edge_sweep *sweep, uint32_t before)
{
	const struct step_facts *facts = sweep->files->facts;
	const struct node *node = node_at(sweep, sweep->current);

	return before != NONE && !facts[before].names_output &&
	       facts[sweep->current].names_output &&
	       !facts[sweep->current].names_inputs &&
	       4 * node_wall_ns(node) < node_wall_ns(node_at(sweep, before));
}

/*
 * Guesses that a link with unknown inputs needs every unconsumed step, and that
 * a compile or a nested build needs the headers generated so far. Returns
 * whether it added an edge.
 */
static bool add_assumed(struct edge_sweep *sweep, struct group_state *group,
                        const struct scheduler *scheduler, bool reads_sibling)
{
	struct step_facts facts = sweep->files->facts[sweep->current];
	bool opens = node_at(sweep, sweep->current)->kind == NODE_OPEN;
	uint32_t needed = NONE;

	if (facts.links && !reads_sibling &&
	    !(facts.compiles && facts.names_inputs))
		needed = join_unconsumed(sweep, group, group->unconsumed.count,
		                         NONE);
	else if (opens || (facts.compiles && !facts.lists_inputs))
		needed = group->headers;
	else if (scheduler->line_by_line &&
	         ends_recipe(sweep, group->just_ended))
		needed = group->just_ended;
	if (needed != NONE)
		depend(sweep, needed, REASON_ASSUMED);
	return needed != NONE;
}

/*
 * A build tool runs its probes, such as $(shell ...), in sequence before its
 * first job. A program that it execs also comes after all its jobs.
 */
static bool is_in_sequence(struct edge_sweep *sweep, struct group_state *group)
{
	const struct node *node = node_at(sweep, sweep->current);

	if (group->past_probes)
		return run_process(sweep->run, node->process)->in_place;
	group->past_probes = node->kind != NODE_STEP ||
	                     step_command(sweep->run, node)->role != ROLE_PROBE;
	return true;
}

static void start_job(struct edge_sweep *sweep, uint32_t launcher,
                      uint32_t slots)
{
	struct step_graph *graph = sweep->graph;
	struct group_state *group = &sweep->groups[launcher];
	struct pool_state *state = &sweep->slots[slots];
	bool reads_sibling = add_file_edges(sweep, launcher);
	bool in_sequence = is_in_sequence(sweep, group);

	if (in_sequence)
		advance_barrier(sweep, group);
	if (in_sequence || !reads_sibling)
		depend(sweep, group->barrier, REASON_ORDER);

	const struct scheduler *scheduler = graph->slots.items[slots].scheduler;
	bool observed =
		!scheduler->crates && add_observed(sweep, group, reads_sibling);
	bool assumed = !observed &&
	               add_assumed(sweep, group, scheduler, reads_sibling);
	const struct node *node = node_at(sweep, sweep->current);

	if (!observed && !assumed && !reads_sibling &&
	    !sweep->files->facts[sweep->current].names_inputs &&
	    state->event_ns - sweep->ready_ns > REACTION_NS)
		graph->unknown_dependencies++;
	sweep->ready_ns = MAX(sweep->ready_ns, state->event_ns);
	state->event_ns = node->start_ns;
	state->idle = false;
	group->just_ended = NONE;
}

static void start_member(struct edge_sweep *sweep, uint32_t launcher)
{
	struct group_state *group = &sweep->groups[launcher];
	uint32_t slots = sweep->graph->groups.items[launcher].slots;

	if (slots != NONE) {
		start_job(sweep, launcher, slots);
	} else {
		add_file_edges(sweep, launcher);
		advance_barrier(sweep, group);
		depend(sweep, group->barrier, REASON_ORDER);
	}
	slot_take(&sweep->use, launcher);
}

static void start_close(struct edge_sweep *sweep, struct group_state *group)
{
	depend(sweep, group->barrier, REASON_ORDER);
	FOR_EACH (member, &group->unconsumed)
		depend(sweep, *member, REASON_ORDER);
	VECTOR_RELEASE(&group->unconsumed);
	group->unconsumed_at_trigger = 0;
}

static void on_start(struct edge_sweep *sweep, uint32_t index)
{
	struct node node = *node_at(sweep, index);
	uint32_t launcher = group_entered(sweep->graph, &node);

	sweep->current = index;
	sweep->ready_ns = INT64_MIN;
	if (node.kind == NODE_OPEN)
		sweep->groups[node.group] = (struct group_state){
			.barrier = index,
			.trigger = NONE,
			.idle_ns = INT64_MIN,
			.just_ended = NONE,
			.headers = NONE,
		};
	if (node.kind == NODE_CLOSE)
		start_close(sweep, &sweep->groups[node.group]);
	else if (launcher != NONE)
		start_member(sweep, launcher);

	/* The time between root processes was spent outside the traced run. */
	if (launcher != 0 && index != 0)
		node_at(sweep, index)->launch_ns =
			MAX(0, node.start_ns - sweep->ready_ns);
}

/* Notes whether the tool had a free slot but no job when `node` ended. */
static void detect_idle(struct edge_sweep *sweep, uint32_t slots,
                        const struct node *node)
{
	struct pool_state *state = &sweep->slots[slots];
	uint32_t limit = sweep->graph->slots.items[slots].limit;
	int64_t now = node->end_ns, quiet_ns = now - state->event_ns;

	if (sweep->use.spares[slots] + 1 >= limit) {
		state->free_since_ns = now;
	} else if (!state->idle &&
	           (quiet_ns >= MAX(REACTION_NS, node_wall_ns(node) / 10) ||
	            now - state->free_since_ns >= SURELY_IDLE_NS)) {
		state->idle = true;
		state->idle_ns = now;
	}
	state->event_ns = now;
}

static void end_job(struct edge_sweep *sweep, uint32_t index, uint32_t launcher,
                    uint32_t slots)
{
	struct group_state *group = &sweep->groups[launcher];
	const struct pool_state *state = &sweep->slots[slots];
	struct step_facts facts = sweep->files->facts[index];

	detect_idle(sweep, slots, node_at(sweep, index));
	group->just_ended = index;
	if (!facts.consumed)
		VECTOR_PUSH(&group->unconsumed, index);
	if (state->idle || state->idle_ns > group->idle_ns) {
		group->trigger = index;
		group->idle_ns = state->idle_ns;
		group->unconsumed_at_trigger = group->unconsumed.count;
	}
	if (facts.writes_header && !facts.consumed)
		group->headers = join(sweep, &index, 1, group->headers);
}

static void on_end(struct edge_sweep *sweep, uint32_t index)
{
	uint32_t launcher = group_left(sweep->graph, node_at(sweep, index));

	if (launcher == NONE)
		return;

	uint32_t slots = sweep->graph->groups.items[launcher].slots;
	if (slots != NONE)
		end_job(sweep, index, launcher, slots);
	else
		VECTOR_PUSH(&sweep->groups[launcher].unconsumed, index);
	slot_return(&sweep->use, launcher);
}

static void visit(void *sweep, uint32_t index, bool starts)
{
	(starts ? on_start : on_end)(sweep, index);
}

void connect_steps(struct step_graph *graph, const struct run *run,
                   const struct file_dependencies *files)
{
	struct edge_sweep sweep = {
		.graph = graph,
		.run = run,
		.files = files,
		.use = slot_use_new(graph),
		.slots = ALLOCATE(struct pool_state, graph->slots.count),
		.groups = ALLOCATE(struct group_state, graph->groups.count),
	};

	/* Backwards, so that the first group of each pool sets its times. */
	for (size_t i = graph->groups.count; i-- > 0;) {
		const struct group *group = &graph->groups.items[i];
		int64_t opened_ns = graph->nodes.items[group->open].end_ns;

		if (group->slots != NONE)
			sweep.slots[group->slots] =
				(struct pool_state){ opened_ns, opened_ns,
				                     .idle_ns = INT64_MIN };
	}
	sweep_nodes(graph, visit, &sweep);
	slot_use_release(&sweep.use);

	for (size_t i = 0; i < graph->groups.count; i++)
		VECTOR_RELEASE(&sweep.groups[i].unconsumed);
	free(sweep.groups);
	free(sweep.slots);
}
