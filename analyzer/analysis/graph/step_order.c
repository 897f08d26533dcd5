/*
 * Follows the build through time, and adds what the names of files left out:
 * the order of scripts, and waits that no lack of job slots explains.
 */

#include "analysis/graph/slot_use.h"
#include "analysis/graph/step_passes.h"
#include "base/heap.h"
#include "base/memory.h"

/* A build tool may take this long to fill a slot, on a busy machine. */
#define REACTION_NS (10 * MILLISECOND)
/* A slot that stayed free this long shows that nothing was ready. */
#define SURELY_IDLE_NS (100 * MILLISECOND)

struct slots_state {
	int64_t event_ns;      /* the last start or end of a member */
	int64_t free_since_ns; /* when the last spare was last taken */
	int64_t idle_ns;       /* the last moment at which nothing was ready */
	bool idle;             /* nothing has started since */
};

struct group_state {
	/* Members that have ended, and that nothing is known to need. */
	VECTOR(uint32_t) loose;
	/* What every later member follows, and the first that can have. */
	uint32_t floor;
	uint32_t floor_since;

	/* The member whose end last made work for an idle tool. */
	uint32_t trigger;
	int64_t idle_ns;
	size_t loose_at_trigger;

	uint32_t just_ended; /* if no member has started since */
	uint32_t headers;    /* generated so far, and named by nothing */
	bool past_probes;
};

struct sweep {
	struct step_graph *graph;
	const struct run *run;
	const struct named_dependencies *named;
	size_t next_named;
	struct slots_state *slots;
	struct group_state *groups;
	struct slot_use use;
	uint32_t current; /* the node that starts */
	int64_t ready_ns; /* by the edges that it has so far */
};

static struct node *node_at(const struct sweep *sweep, uint32_t index)
{
	return &sweep->graph->nodes.items[index];
}

static void depend(struct sweep *sweep, uint32_t on, enum reason reason)
{
	struct edge edge = { on, sweep->current, reason };

	VECTOR_PUSH(&sweep->graph->edges, edge);
	sweep->ready_ns =
		MAX(sweep->ready_ns, node_at(sweep, on)->start_ns +
	                                     edge_span_ns(sweep->graph, &edge));
}

/* One node for several, which keeps many-to-many waits linear. */
static uint32_t join(struct sweep *sweep, const uint32_t *nodes, size_t count,
                     uint32_t also)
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

/* Takes the first `count` loose members, and joins them with `also`. */
static uint32_t tie_up(struct sweep *sweep, struct group_state *group,
                       size_t count, uint32_t also)
{
	uint32_t *loose = group->loose.items;
	uint32_t tied = join(sweep, loose, count, also);

	group->loose.count -= count;
	for (size_t i = 0; count > 0 && i < group->loose.count; i++)
		loose[i] = loose[count + i];
	group->loose_at_trigger = 0;
	return tied;
}

/* From now on, members follow all that have ended. */
static void raise_floor(struct sweep *sweep, struct group_state *group)
{
	if (group->loose.count == 0)
		return;

	/* A member that started on the old floor stands for it. */
	const struct node *last = node_at(sweep, *VECTOR_LAST(&group->loose));
	uint32_t first = last->kind == NODE_CLOSE
	                         ? sweep->graph->groups.items[last->group].open
	                         : *VECTOR_LAST(&group->loose);
	group->floor =
		tie_up(sweep, group, group->loose.count,
	               first >= group->floor_since ? NONE : group->floor);
	group->floor_since = sweep->current;
}

/* Returns whether any of them is a member of the same group. */
static bool add_named(struct sweep *sweep, uint32_t launcher)
{
	const struct named_dependencies *named = sweep->named;
	bool sibling = false;

	for (; sweep->next_named < named->edges.count; sweep->next_named++) {
		const struct edge *edge =
			&named->edges.items[sweep->next_named];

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
static bool add_observed(struct sweep *sweep, struct group_state *group,
                         bool has_named)
{
	if (group->trigger == NONE ||
	    sweep->ready_ns >= group->idle_ns - REACTION_NS)
		return false;

	/*
	 * Of all that it waited for, only the last to end shows. So one that
	 * names none of them is given those that have no other use.
	 */
	if (!has_named)
		group->trigger = tie_up(sweep, group, group->loose_at_trigger,
		                        group->trigger);
	depend(sweep, group->trigger, REASON_OBSERVED);
	return true;
}

/* make runs each line of a recipe by itself, and the last may be `touch $@`. */
static bool ends_recipe(const struct sweep *sweep, uint32_t before)
{
	const struct traits *traits = sweep->named->traits;
	const struct node *node = node_at(sweep, sweep->current);

	return before != NONE && !traits[before].names_output &&
	       traits[sweep->current].names_output &&
	       !traits[sweep->current].names_inputs &&
	       4 * node_wall_ns(node) < node_wall_ns(node_at(sweep, before));
}

/* Returns whether it assumed anything. */
static bool add_assumed(struct sweep *sweep, struct group_state *group,
                        const struct scheduler *scheduler, bool has_named)
{
	struct traits traits = sweep->named->traits[sweep->current];
	bool opens = node_at(sweep, sweep->current)->kind == NODE_OPEN;
	uint32_t needed = NONE;

	if (traits.links && !has_named &&
	    !(traits.compiles && traits.names_inputs))
		needed = tie_up(sweep, group, group->loose.count, NONE);
	else if (opens || (traits.compiles && !traits.lists_inputs))
		needed = group->headers;
	else if (scheduler->line_by_line &&
	         ends_recipe(sweep, group->just_ended))
		needed = group->just_ended;
	if (needed != NONE)
		depend(sweep, needed, REASON_ASSUMED);
	return needed != NONE;
}

/* A tool asks its questions one by one, before its first job. */
static bool is_in_sequence(struct sweep *sweep, struct group_state *group)
{
	const struct node *node = node_at(sweep, sweep->current);

	if (group->past_probes)
		return run_process(sweep->run, node->process)->in_place;
	group->past_probes = node->kind != NODE_STEP ||
	                     step_command(sweep->run, node)->role != ROLE_PROBE;
	return true;
}

static void start_job(struct sweep *sweep, uint32_t launcher, uint32_t slots)
{
	struct step_graph *graph = sweep->graph;
	struct group_state *group = &sweep->groups[launcher];
	struct slots_state *state = &sweep->slots[slots];
	bool has_named = add_named(sweep, launcher);
	bool in_sequence = is_in_sequence(sweep, group);

	if (in_sequence)
		raise_floor(sweep, group);
	if (in_sequence || !has_named)
		depend(sweep, group->floor, REASON_ORDER);

	const struct scheduler *scheduler = graph->slots.items[slots].scheduler;
	bool observed =
		!scheduler->crates && add_observed(sweep, group, has_named);
	bool assumed =
		!observed && add_assumed(sweep, group, scheduler, has_named);
	const struct node *node = node_at(sweep, sweep->current);

	if (!observed && !assumed && !has_named &&
	    !sweep->named->traits[sweep->current].names_inputs &&
	    state->event_ns - sweep->ready_ns > REACTION_NS)
		graph->unexplained++;
	sweep->ready_ns = MAX(sweep->ready_ns, state->event_ns);
	state->event_ns = node->start_ns;
	state->idle = false;
	group->just_ended = NONE;
}

static void start_member(struct sweep *sweep, uint32_t launcher)
{
	struct group_state *group = &sweep->groups[launcher];
	uint32_t slots = sweep->graph->groups.items[launcher].slots;

	if (slots != NONE) {
		start_job(sweep, launcher, slots);
	} else {
		add_named(sweep, launcher);
		raise_floor(sweep, group);
		depend(sweep, group->floor, REASON_ORDER);
	}
	slot_take(&sweep->use, launcher);
}

static void start_close(struct sweep *sweep, struct group_state *group)
{
	depend(sweep, group->floor, REASON_ORDER);
	FOR_EACH (member, &group->loose)
		depend(sweep, *member, REASON_ORDER);
	VECTOR_RELEASE(&group->loose);
	group->loose_at_trigger = 0;
}

static void start(struct sweep *sweep, uint32_t index)
{
	struct node node = *node_at(sweep, index);
	uint32_t launcher = node_enters(sweep->graph, &node);

	sweep->current = index;
	sweep->ready_ns = INT64_MIN;
	if (node.kind == NODE_OPEN)
		sweep->groups[node.group] = (struct group_state){
			.floor = index,
			.trigger = NONE,
			.idle_ns = INT64_MIN,
			.just_ended = NONE,
			.headers = NONE,
		};
	if (node.kind == NODE_CLOSE)
		start_close(sweep, &sweep->groups[node.group]);
	else if (launcher != NONE)
		start_member(sweep, launcher);

	/* The time between roots is not the run's. */
	if (launcher != 0 && index != 0)
		node_at(sweep, index)->lead_ns =
			MAX(0, node.start_ns - sweep->ready_ns);
}

/* Notes whether a spare slot had been going begging when `node` ended. */
static void watch_slots(struct sweep *sweep, uint32_t slots,
                        const struct node *node)
{
	struct slots_state *state = &sweep->slots[slots];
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

static void end_job(struct sweep *sweep, uint32_t index, uint32_t launcher,
                    uint32_t slots)
{
	struct group_state *group = &sweep->groups[launcher];
	const struct slots_state *state = &sweep->slots[slots];
	struct traits traits = sweep->named->traits[index];

	watch_slots(sweep, slots, node_at(sweep, index));
	group->just_ended = index;
	if (!traits.needed)
		VECTOR_PUSH(&group->loose, index);
	if (state->idle || state->idle_ns > group->idle_ns) {
		group->trigger = index;
		group->idle_ns = state->idle_ns;
		group->loose_at_trigger = group->loose.count;
	}
	if (traits.writes_header && !traits.needed)
		group->headers = join(sweep, &index, 1, group->headers);
}

static void end(struct sweep *sweep, uint32_t index)
{
	uint32_t launcher = node_leaves(sweep->graph, node_at(sweep, index));

	if (launcher == NONE)
		return;

	uint32_t slots = sweep->graph->groups.items[launcher].slots;
	if (slots != NONE)
		end_job(sweep, index, launcher, slots);
	else
		VECTOR_PUSH(&sweep->groups[launcher].loose, index);
	slot_return(&sweep->use, launcher);
}

typedef void node_visitor(struct sweep *sweep, uint32_t index);

/* Ends come before the starts of the same moment. */
static void follow(struct sweep *sweep, node_visitor *on_start,
                   node_visitor *on_end)
{
	size_t count = sweep->graph->nodes.count;
	struct heap ends = { 0 };

	sweep->use = slot_use_new(sweep->graph);
	for (uint32_t index = 0; index < count; index++) {
		while (heap_due(&ends, node_at(sweep, index)->start_ns))
			on_end(sweep, heap_pop(&ends).index);
		on_start(sweep, index);
		heap_push(&ends, node_at(sweep, index)->end_ns, index);
	}
	slot_use_release(&sweep->use);
	VECTOR_RELEASE(&ends);
}

/* A limit may come from the environment, which is not on record. */
static void raise_limit(struct sweep *sweep, uint32_t index)
{
	struct step_graph *graph = sweep->graph;
	uint32_t launcher = node_enters(graph, node_at(sweep, index));

	if (launcher == NONE)
		return;
	slot_take(&sweep->use, launcher);

	uint32_t slots = graph->groups.items[launcher].slots;
	if (slots != NONE)
		graph->slots.items[slots].limit =
			MAX(graph->slots.items[slots].limit,
		            sweep->use.spares[slots] + 1);
}

static void count_end(struct sweep *sweep, uint32_t index)
{
	uint32_t launcher = node_leaves(sweep->graph, node_at(sweep, index));

	if (launcher != NONE)
		slot_return(&sweep->use, launcher);
}

void connect_steps(struct step_graph *graph, const struct run *run,
                   const struct named_dependencies *named)
{
	struct sweep sweep = {
		.graph = graph,
		.run = run,
		.named = named,
		.slots = ALLOCATE(struct slots_state, graph->slots.count),
		.groups = ALLOCATE(struct group_state, graph->groups.count),
	};

	/* The first group of each comes last. */
	for (size_t i = graph->groups.count; i-- > 0;) {
		const struct group *group = &graph->groups.items[i];
		int64_t opened_ns = graph->nodes.items[group->open].end_ns;

		if (group->slots != NONE)
			sweep.slots[group->slots] =
				(struct slots_state){ opened_ns, opened_ns,
				                      .idle_ns = INT64_MIN };
	}
	if (graph->slots.count > 0)
		follow(&sweep, raise_limit, count_end);
	follow(&sweep, start, end);

	for (size_t i = 0; i < graph->groups.count; i++)
		VECTOR_RELEASE(&sweep.groups[i].loose);
	free(sweep.groups);
	free(sweep.slots);
}
