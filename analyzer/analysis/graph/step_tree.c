/* Cuts the tree of processes into groups and steps. */

#include "analysis/graph/step_passes.h"
#include "base/memory.h"
#include "base/sort.h"
#include "model/chain.h"

struct cutter {
	struct step_graph *graph;
	const struct run *run;
	bool *leads_to_jobs; /* by process */
};

/* Where a member stands. */
struct place {
	uint32_t group;
	uint32_t slots; /* of the nearest scheduler above, or NONE */
	bool only;      /* member of its group */
};

static bool spawns(const struct run *run, const struct process *process)
{
	const struct process *first = run_process(run, process->first_child);

	return first && (!first->in_place || first->next_sibling != NONE);
}

static bool launches_jobs(const struct run *run, const struct process *process)
{
	return process->role == ROLE_BUILD && spawns(run, process) &&
	       !is_generator(process);
}

/* The make that a linker or a configure script runs is part of its work. */
static bool passes_jobs_on(const struct process *process)
{
	return process->role == ROLE_SHELL || process->role == ROLE_OTHER ||
	       (process->role == ROLE_BUILD && !is_configure(process));
}

static bool *find_ways_to_jobs(const struct run *run)
{
	bool *leads = ALLOCATE(bool, run->processes.count);

	for (size_t id = run->processes.count; id-- > 0;) {
		const struct process *process = &run->processes.items[id];
		const struct process *parent =
			run_process(run, process->parent);

		leads[id] = leads[id] || launches_jobs(run, process);
		if (leads[id] && parent &&
		    (process->in_place || passes_jobs_on(parent)))
			leads[process->parent] = true;
	}
	return leads;
}

/* The first image of the chain that starts children, or else its last. */
static const struct process *first_spawner(const struct run *run,
                                           const struct process *image)
{
	while (!spawns(run, image) && image->successor != NONE)
		image = run_process(run, image->successor);
	return image;
}

static bool only_delegates(const struct process *process)
{
	return process->role == ROLE_SHELL || process->role == ROLE_DRIVER ||
	       process->role == ROLE_CACHE;
}

static bool is_group(const struct cutter *cutter, const struct process *head,
                     struct place place)
{
	const struct step_graph *graph = cutter->graph;
	const struct group *group = &graph->groups.items[place.group];

	if (head->first_child == NONE || group->depth >= MAX_GROUP_DEPTH)
		return false;
	if (group->slots != NONE &&
	    graph->slots.items[group->slots].scheduler->crates)
		return false;
	if (cutter->leads_to_jobs[process_id(cutter->run, head)])
		return true;
	if (place.slots != NONE)
		return false;

	/* With no build tool above, the steps are what the command runs. */
	const struct process *image = first_spawner(cutter->run, head);
	if (!spawns(cutter->run, image))
		return false;
	return scheduler_of(image) ||
	       (place.only &&
	        (only_delegates(image) || image->role == ROLE_OTHER ||
	         image->role == ROLE_BUILD || image->role == ROLE_PROBE));
}

static int64_t chain_end_ns(const struct run *run, const struct process *head)
{
	return MAX(head->start_ns, chain_tail(run, head)->end_ns);
}

static bool children_overlap(const struct run *run,
                             const struct process *parent)
{
	int64_t busy_until = INT64_MIN;

	FOR_EACH_CHILD (child, run, parent) {
		if (child->start_ns < busy_until)
			return true;
		busy_until = chain_end_ns(run, child);
	}
	return false;
}

/* A limit that is too low is raised later, to the most jobs seen at once. */
static uint32_t slots_for(struct cutter *cutter, const struct process *image,
                          uint32_t outer)
{
	const struct run *run = cutter->run;
	struct step_graph *graph = cutter->graph;
	const struct scheduler *scheduler = scheduler_of(image);

	if (!scheduler &&
	    (only_delegates(image) || !children_overlap(run, image)))
		return NONE;

	uint32_t asked = scheduler ? scheduler_jobs(scheduler, image) : 0;
	if (!scheduler)
		scheduler = &unknown_scheduler;
	if (!asked && outer != NONE && scheduler->jobserver &&
	    graph->slots.items[outer].scheduler->jobserver)
		return outer;

	struct slots slots = { MAX(asked, 1), asked == 1 && outer != NONE,
		               scheduler };
	if (!asked && scheduler->beyond_cores && run->cores > 0)
		slots.limit = (uint32_t)run->cores +
		              (run->cores > 2 ? scheduler->beyond_cores : 1);
	VECTOR_PUSH(&graph->slots, slots);
	return (uint32_t)graph->slots.count - 1;
}

static uint32_t add_node(struct step_graph *graph, struct node node)
{
	VECTOR_PUSH(&graph->nodes, node);
	return (uint32_t)graph->nodes.count - 1;
}

/* The opening takes the group's whole time until close_group() cuts it. */
static uint32_t open_group(struct step_graph *graph, struct group group,
                           struct node whole)
{
	whole.kind = NODE_OPEN;
	whole.group = (uint32_t)graph->groups.count;
	group.open = add_node(graph, whole);
	VECTOR_PUSH(&graph->groups, group);
	return whole.group;
}

/* When a group's members started, and the last sign of them within its life. */
struct extent {
	int64_t first_ns;
	int64_t last_ns;
};

static void close_group(struct step_graph *graph, uint32_t group,
                        struct extent members)
{
	struct node *open =
		&graph->nodes.items[graph->groups.items[group].open];
	struct node close = *open;

	open->end_ns = MIN(MAX(members.first_ns, open->start_ns), close.end_ns);
	close.kind = NODE_CLOSE;
	close.start_ns = MIN(MAX(members.last_ns, open->end_ns), close.end_ns);
	graph->groups.items[group].close = add_node(graph, close);
}

static void add_member(struct cutter *cutter, const struct process *head,
                       struct place place, struct extent *members);

/* NOLINTNEXTLINE(misc-no-recursion): MAX_GROUP_DEPTH bounds it. */
static void add_group(struct cutter *cutter, struct node whole,
                      struct place outer)
{
	const struct run *run = cutter->run;
	const struct process *image =
		first_spawner(run, run_process(run, whole.process));
	struct group group = {
		.process = process_id(run, image),
		.parent = outer.group,
		.slots = slots_for(cutter, image, outer.slots),
		.depth = cutter->graph->groups.items[outer.group].depth + 1,
	};
	struct place place = {
		.group = open_group(cutter->graph, group, whole),
		.slots = group.slots != NONE ? group.slots : outer.slots,
		.only = run_process(run, image->first_child)->next_sibling ==
		        NONE,
	};
	struct extent members = { INT64_MAX, INT64_MIN };

	FOR_EACH_CHILD (child, run, image)
		add_member(cutter, child, place, &members);
	close_group(cutter->graph, place.group, members);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_GROUP_DEPTH bounds it. */
static void add_member(struct cutter *cutter, const struct process *head,
                       struct place place, struct extent *members)
{
	struct step_graph *graph = cutter->graph;
	const struct node *open =
		&graph->nodes.items[graph->groups.items[place.group].open];
	struct node node = {
		.start_ns = MAX(head->start_ns, open->start_ns),
		.process = process_id(cutter->run, head),
		.group = place.group,
	};

	node.end_ns = MAX(node.start_ns, chain_end_ns(cutter->run, head));
	members->first_ns = MIN(members->first_ns, node.start_ns);
	members->last_ns =
		MAX(members->last_ns,
	            node.end_ns <= open->end_ns ? node.end_ns : node.start_ns);
	if (is_group(cutter, head, place)) {
		add_group(cutter, node, place);
	} else {
		add_node(graph, node);
		graph->steps++;
	}
}

/* Roots that overlap were started by a build tool that was not traced. */
static void add_roots(struct cutter *cutter)
{
	const struct run *run = cutter->run;
	struct step_graph *graph = cutter->graph;
	struct node whole = { INT64_MAX, INT64_MIN, .process = NONE };
	struct group group = { NONE, NONE, .slots = NONE };
	size_t roots = 0;

	FOR_EACH (root, &run->processes) {
		if (root->parent != NONE)
			continue;
		if (root->start_ns < whole.end_ns && !run->launched)
			group.slots = 0;
		whole.start_ns = MIN(whole.start_ns, root->start_ns);
		if (roots++ == 0 || !run->launched)
			whole.end_ns =
				MAX(whole.end_ns, chain_end_ns(run, root));
	}
	if (group.slots != NONE)
		VECTOR_PUSH(&graph->slots,
		            (struct slots){ 1, false, &unknown_scheduler });

	struct place place = { open_group(graph, group, whole), group.slots,
		               roots == 1 };
	struct extent members = { INT64_MAX, INT64_MIN };
	FOR_EACH (root, &run->processes) {
		if (root->parent == NONE)
			add_member(cutter, root, place, &members);
	}
	close_group(graph, place.group, members);
}

static bool nodes_ascend(const struct step_graph *graph)
{
	const struct node *nodes = graph->nodes.items;

	for (size_t i = 1; i < graph->nodes.count; i++) {
		if (nodes[i].start_ns < nodes[i - 1].start_ns)
			return false;
	}
	return true;
}

/* Nodes that start together keep their order, so a group encloses its own. */
static void sort_nodes(struct step_graph *graph)
{
	size_t count = graph->nodes.count;
	struct node *nodes = graph->nodes.items;
	struct keyed *order = ALLOCATE(struct keyed, count);

	for (uint32_t i = 0; i < count; i++)
		order[i] = (struct keyed){ nodes[i].start_ns, i };
	sort_by_key(order, count);

	/* Follows each cycle of the permutation, to need no second array. */
	for (uint32_t first = 0; first < count; first++) {
		struct node displaced = nodes[first];

		for (uint32_t to = first, from; order[to].index != NONE;
		     to = from) {
			from = order[to].index;
			nodes[to] = from == first ? displaced : nodes[from];
			order[to].index = NONE;
		}
	}
	free(order);
}

static void index_nodes(struct step_graph *graph, const struct run *run)
{
	uint32_t *node_of = ALLOCATE(uint32_t, run->processes.count);

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (node->kind == NODE_OPEN)
			graph->groups.items[node->group].open = i;
		if (node->kind == NODE_CLOSE)
			graph->groups.items[node->group].close = i;
		else if (node->process != NONE)
			node_of[node->process] = i;
	}

	/* Node 0 opens the whole run, and has no process. */
	for (uint32_t id = 0; id < run->processes.count; id++) {
		if (node_of[id] == 0)
			node_of[id] = node_of[run->processes.items[id].parent];
	}
	graph->node_of = node_of;
}

void find_steps(struct step_graph *graph, const struct run *run)
{
	struct cutter cutter = { graph, run, find_ways_to_jobs(run) };

	add_roots(&cutter);
	free(cutter.leads_to_jobs);
	if (!nodes_ascend(graph))
		sort_nodes(graph);
	index_nodes(graph, run);
}
