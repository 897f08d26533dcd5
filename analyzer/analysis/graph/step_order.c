/*
 * Adds the graph's edges, in one sweep through the recorded starts and ends.
 *
 * In a script, each member depends on all that ended before it started. A job
 * of a build tool depends on what the tool declared. If we have no declaration,
 * the job depends on the steps that wrote its input files, and then:
 * - If it started late although a job slot was free, the tool had nothing
 *   ready. So it depends on the job whose end woke the tool: the trigger.
 * - Otherwise we assume what is usual: see add_assumed().
 */

#include "analysis/graph/slot_use.h"
#include "analysis/graph/step_passes.h"
#include "analysis/graph/step_targets.h"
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

	const struct job *last_job; /* the latest to start, or NULL */
	bool after_shell_call;
	uint32_t headers;     /* joins the unconsumed header generators */
	uint32_t precompiled; /* joins the steps that precompile headers */
	uint32_t modules;     /* joins the steps that make C++ modules */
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
	struct map code_below; /* by crate: joins the crates that it needs */
	struct target_walk targets;
	uint32_t *latest_part; /* by target: the last of its nodes to start */
	uint32_t current;      /* the node that is starting */
	int64_t ready_ns;      /* when its edges so far let it start */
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

/* Removes the first `count` unconsumed members and joins them with `also`. */
static uint32_t join_unconsumed(struct edge_sweep *sweep,
                                struct group_state *group, size_t count,
                                uint32_t also)
{
	uint32_t *unconsumed = group->unconsumed.items;
	uint32_t joined = join_nodes(sweep->graph, unconsumed, count, also);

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

/*
 * cargo names only a crate's direct dependencies. But a crate that links waits
 * for the code of all the crates below those, not just for their metadata.
 */
static void depend_on_crate(struct edge_sweep *sweep, const struct edge *edge)
{
	struct step_graph *graph = sweep->graph;
	uint32_t whole = join_nodes(graph, &edge->from, 1,
	                            map_get(&sweep->code_below, edge->from));

	if (edge->reason == REASON_METADATA) {
		depend(sweep, edge->from, REASON_METADATA);
		map_put(&sweep->code_below, edge->to,
		        join_nodes(graph, &whole, 1,
		                   map_get(&sweep->code_below, edge->to)));
	} else {
		bool waited = node_at(sweep, whole)->end_ns <=
		              node_at(sweep, edge->to)->start_ns;

		depend(sweep, waited ? whole : edge->from, REASON_DECLARED);
	}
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

		if (edge->to > sweep->current)
			break;
		if (edge->to < sweep->current)
			continue;
		if (sweep->graph->groups.items[launcher].scheduler->crates)
			depend_on_crate(sweep, edge);
		else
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
 * Guesses that a link with unknown inputs needs every unconsumed step, and that
 * a compile or a nested build needs the headers generated so far. A compiler
 * also finds precompiled headers and modules that no list of inputs shows.
 */
static void add_assumed(struct edge_sweep *sweep, struct group_state *group,
                        bool reads_sibling)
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
	if (needed != NONE)
		depend(sweep, needed, REASON_ASSUMED);
	if (facts.compiles && !facts.precompiles && !reads_sibling &&
	    group->precompiled != NONE)
		depend(sweep, group->precompiled, REASON_ASSUMED);
	if (facts.finds_modules && group->modules != NONE)
		depend(sweep, group->modules, REASON_ASSUMED);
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

static void set_declared(struct edge_sweep *sweep, bool declared)
{
	node_at(sweep, sweep->current)->declared = declared;
	sweep->graph->unknown_dependencies += !declared;
}

static void infer_dependencies(struct edge_sweep *sweep, uint32_t launcher)
{
	struct group_state *group = &sweep->groups[launcher];
	bool reads_sibling = add_file_edges(sweep, launcher);
	bool in_sequence = is_in_sequence(sweep, group);
	/* cargo passes each dependency on the command line. */
	bool complete = sweep->graph->groups.items[launcher].scheduler->crates;

	if (in_sequence)
		advance_barrier(sweep, group);
	if (in_sequence || !reads_sibling)
		depend(sweep, group->barrier, REASON_ORDER);
	if (!complete && !add_observed(sweep, group, reads_sibling))
		add_assumed(sweep, group, reads_sibling);
	set_declared(sweep, complete);
}

/*
 * A tool works in stages: it reads its build files and runs their $(shell ...)
 * calls, updates those files, may restart, and only then runs the other jobs.
 */
static bool starts_stage(const struct edge_sweep *sweep,
                         const struct group_state *group, const struct job *job)
{
	const struct job *last = group->last_job;

	return last &&
	       (group->after_shell_call || last->prepares != job->prepares ||
	        run_process(sweep->run, last->process)->parent !=
	                run_process(sweep->run, job->process)->parent);
}

/* Every job of the new stage waits while the tool reads its build files. */
static void start_stage(struct edge_sweep *sweep, struct group_state *group)
{
	int64_t start_ns = node_at(sweep, sweep->current)->start_ns;

	advance_barrier(sweep, group);

	uint32_t stage = add_join(sweep->graph, start_ns);
	node_at(sweep, stage)->group = group - sweep->groups;
	node_at(sweep, stage)->launch_ns =
		MAX(0, start_ns - node_at(sweep, group->barrier)->end_ns);
	VECTOR_PUSH(&sweep->graph->edges,
	            (struct edge){ group->barrier, stage, REASON_ORDER });
	group->barrier = stage;
}

static void add_declared(struct edge_sweep *sweep, struct group_state *group,
                         const struct job *job)
{
	struct node node = *node_at(sweep, sweep->current);

	if (job->serial || node.target == NONE)
		advance_barrier(sweep, group);
	else if (starts_stage(sweep, group, job))
		start_stage(sweep, group);
	depend(sweep, group->barrier, REASON_ORDER);
	group->last_job = job;
	group->after_shell_call = node.target == NONE;
	set_declared(sweep, !job->incomplete);
	if (node.target == NONE)
		return;

	if (node.continues) {
		depend(sweep, sweep->latest_part[node.target], REASON_ORDER);
	} else {
		find_prerequisite_nodes(&sweep->targets, sweep->current);
		FOR_EACH (needed, &sweep->targets.found)
			depend(sweep, *needed, REASON_DECLARED);
	}
	sweep->latest_part[node.target] = sweep->current;
}

static void start_job(struct edge_sweep *sweep, uint32_t launcher,
                      uint32_t slots)
{
	struct pool_state *state = &sweep->slots[slots];
	struct node node = *node_at(sweep, sweep->current);
	const struct job *job = node_job(sweep->graph, sweep->run, &node);

	if (job)
		add_declared(sweep, &sweep->groups[launcher], job);
	else
		infer_dependencies(sweep, launcher);
	sweep->ready_ns = MAX(sweep->ready_ns, state->event_ns);
	state->event_ns = node.start_ns;
	state->idle = false;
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
		/* Without a build tool, `a & b & wait` is the build. */
		set_declared(sweep, sweep->graph->slots.count > 0 ||
		                            sweep->use.running[launcher] == 0);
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
	if (node.target != NONE && node.kind == NODE_CLOSE)
		sweep->latest_part[node.target] = index;
	sweep->ready_ns = INT64_MIN;
	if (node.kind == NODE_OPEN)
		sweep->groups[node.group] = (struct group_state){
			.barrier = index,
			.trigger = NONE,
			.idle_ns = INT64_MIN,
			.headers = NONE,
			.precompiled = NONE,
			.modules = NONE,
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
	/* A declared graph need not agree with what the files suggest. */
	if (!facts.consumed || sweep->run->jobs.count > 0)
		VECTOR_PUSH(&group->unconsumed, index);
	if (state->idle || state->idle_ns > group->idle_ns) {
		group->trigger = index;
		group->idle_ns = state->idle_ns;
		group->unconsumed_at_trigger = group->unconsumed.count;
	}
	if (facts.precompiles)
		group->precompiled =
			join_nodes(sweep->graph, &index, 1, group->precompiled);
	if (facts.makes_module)
		group->modules =
			join_nodes(sweep->graph, &index, 1, group->modules);
	if (facts.writes_header && !facts.consumed)
		group->headers =
			join_nodes(sweep->graph, &index, 1, group->headers);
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
		.targets = target_walk_new(graph, run),
		.latest_part = ALLOCATE(uint32_t, run->targets.count),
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
	target_walk_release(&sweep.targets);
	free(sweep.latest_part);
	map_release(&sweep.code_below);

	for (size_t i = 0; i < graph->groups.count; i++)
		VECTOR_RELEASE(&sweep.groups[i].unconsumed);
	free(sweep.groups);
	free(sweep.slots);
}
