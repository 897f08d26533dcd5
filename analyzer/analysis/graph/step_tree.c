/*
 * Divides the process tree into groups and steps, from the roots down. A
 * process becomes a group if it is a build tool or leads to one. Any other
 * child of a group becomes one step, together with all its descendants, unless
 * it is a further line of a recipe.
 */

#include "analysis/graph/recipes.h"
#include "analysis/graph/step_passes.h"
#include "analysis/totals/slowest.h"
#include "base/memory.h"
#include "base/sort.h"
#include "model/chain.h"

struct tree_split {
	struct step_graph *graph;
	const struct run *run;
	bool *leads_to_jobs; /* by process */
	bool *idle_readers;  /* the same */
	struct recipes recipes;
};

/* The group that a process is being added to. */
struct membership {
	uint32_t group;
	uint32_t slots; /* of the nearest scheduler above, or NONE */
	bool only_member;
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

/* A make run by a linker or a configure script is part of that one step. */
static bool may_wrap_build_tool(const struct process *process)
{
	return process->role == ROLE_SHELL || process->role == ROLE_OTHER ||
	       (process->role == ROLE_BUILD && !is_configure(process));
}

static bool *mark_job_ancestors(const struct run *run)
{
	bool *leads = ALLOCATE(bool, run->processes.count);

	for (size_t id = run->processes.count; id-- > 0;) {
		const struct process *process = &run->processes.items[id];
		const struct process *parent =
			run_process(run, process->parent);

		leads[id] = leads[id] || launches_jobs(run, process);
		if (leads[id] && parent &&
		    (process->in_place || may_wrap_build_tool(parent)))
			leads[process->parent] = true;
	}
	return leads;
}

/* The first image of the exec chain that starts children, or else the last. */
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

static bool is_group(const struct tree_split *split, const struct process *head,
                     struct membership member_of)
{
	const struct step_graph *graph = split->graph;
	const struct group *group = &graph->groups.items[member_of.group];

	if (head->first_child == NONE || group->depth >= MAX_GROUP_DEPTH)
		return false;
	if (group->slots != NONE &&
	    graph->slots.items[group->slots].scheduler->crates)
		return false;
	if (split->leads_to_jobs[process_id(split->run, head)])
		return true;
	if (member_of.slots != NONE)
		return false;

	/* With no build tool above, the steps are what the command runs. */
	const struct process *image = first_spawner(split->run, head);
	if (!spawns(split->run, image))
		return false;
	return scheduler_of(image) ||
	       (member_of.only_member &&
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

static bool knows_fifo_jobserver(const struct tree_split *split,
                                 const struct process *tool)
{
	uint32_t job = split->graph->job_of[tool->first_child];

	return job != NONE && split->run->jobs.items[job].knows_fifo;
}

/* make -j1 starts no jobserver, so a ninja below it keeps its own limit. */
static bool joins_jobserver(const struct scheduler *scheduler, bool knows_fifo,
                            const struct slot_pool *outer)
{
	return scheduler->jobserver
	               ? outer->scheduler->jobserver
	               : knows_fifo && outer->has_fifo && outer->limit > 1;
}

/*
 * Returns the slot pool that `image` runs its jobs in, or NONE for a script. A
 * limit that is too low is corrected later, by raise_job_limits().
 */
static uint32_t slots_for(struct tree_split *split, const struct process *image,
                          uint32_t outer)
{
	const struct run *run = split->run;
	struct step_graph *graph = split->graph;
	const struct scheduler *scheduler = scheduler_of(image);

	if (!scheduler &&
	    (only_delegates(image) || !children_overlap(run, image)))
		return NONE;

	uint32_t asked = scheduler ? scheduler_jobs(scheduler, image) : 0;
	if (!scheduler)
		scheduler = &unknown_scheduler;
	bool knows_fifo = knows_fifo_jobserver(split, image);
	if (!asked && outer != NONE &&
	    joins_jobserver(scheduler, knows_fifo, &graph->slots.items[outer]))
		return outer;

	struct slot_pool slots = { MAX(asked, 1), asked == 1 && outer != NONE,
		                   knows_fifo && scheduler->jobserver,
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

/* The NODE_OPEN covers the whole group until close_group() shortens it. */
static uint32_t open_group(struct step_graph *graph, struct group group,
                           struct node whole)
{
	whole.kind = NODE_OPEN;
	whole.group = (uint32_t)graph->groups.count;
	group.open = add_node(graph, whole);
	VECTOR_PUSH(&graph->groups, group);
	return whole.group;
}

/* The first start of a member, and the last start or end within the group. */
struct member_times {
	int64_t first_ns;
	int64_t last_ns;
};

static void close_group(struct step_graph *graph, uint32_t group,
                        struct member_times members)
{
	struct node *open =
		&graph->nodes.items[graph->groups.items[group].open];
	struct node close = *open;

	open->end_ns = MIN(MAX(members.first_ns, open->start_ns), close.end_ns);
	close.kind = NODE_CLOSE;
	close.start_ns = MIN(MAX(members.last_ns, open->end_ns), close.end_ns);
	graph->groups.items[group].close = add_node(graph, close);
}

/* make execs itself after it has remade a makefile. It stays one group. */
static const struct process *restart_of(const struct run *run,
                                        const struct process *image)
{
	const struct process *next = run_process(run, image->successor);

	return next && scheduler_of(image) &&
	                       scheduler_of(next) == scheduler_of(image)
	               ? next
	               : NULL;
}

static void add_member(struct tree_split *split, const struct process *head,
                       struct membership member_of,
                       struct member_times *members);

/* NOLINTNEXTLINE(misc-no-recursion): MAX_GROUP_DEPTH bounds it. */
static void add_group(struct tree_split *split, struct node whole,
                      struct membership outer)
{
	const struct run *run = split->run;
	const struct process *image =
		first_spawner(run, run_process(run, whole.process));
	struct group group = {
		.process = process_id(run, image),
		.parent = outer.group,
		.slots = slots_for(split, image, outer.slots),
		.scheduler = scheduler_of(image) ?: &unknown_scheduler,
		.depth = split->graph->groups.items[outer.group].depth + 1,
	};
	struct membership member_of = {
		.group = open_group(split->graph, group, whole),
		.slots = group.slots != NONE ? group.slots : outer.slots,
		.only_member =
			run_process(run, image->first_child)->next_sibling ==
			NONE,
	};
	struct member_times members = { INT64_MAX, INT64_MIN };

	for (; image; image = restart_of(run, image)) {
		FOR_EACH_CHILD (child, run, image) {
			if (child != restart_of(run, image))
				add_member(split, child, member_of, &members);
		}
	}
	close_group(split->graph, member_of.group, members);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_GROUP_DEPTH bounds it. */
static void add_member(struct tree_split *split, const struct process *head,
                       struct membership member_of,
                       struct member_times *members)
{
	struct step_graph *graph = split->graph;
	const struct node *open =
		&graph->nodes.items[graph->groups.items[member_of.group].open];
	struct node node = {
		.start_ns = MAX(head->start_ns, open->start_ns),
		.process = process_id(split->run, head),
		.main_line = process_id(split->run, head),
		.group = member_of.group,
	};

	node.end_ns = MAX(node.start_ns, chain_end_ns(split->run, head));
	members->first_ns = MIN(members->first_ns, node.start_ns);
	members->last_ns =
		MAX(members->last_ns,
	            node.end_ns <= open->end_ns ? node.end_ns : node.start_ns);
	node.kind = is_group(split, head, member_of) ? NODE_OPEN : NODE_STEP;
	/* The `tee` of `make | tee` would end sooner if make did. */
	if (split->idle_readers[node.process])
		node.end_ns = MIN(node.end_ns,
		                  node.start_ns +
		                          chain_tail(split->run, head)->cpu_ns);
	if (add_to_recipe(&split->recipes, &node))
		return;
	if (node.kind == NODE_OPEN) {
		add_group(split, node, member_of);
	} else {
		add_node(graph, node);
		graph->steps++;
	}
}

/* Roots that overlap were started by a build tool that was not traced. */
static void add_roots(struct tree_split *split)
{
	const struct run *run = split->run;
	struct step_graph *graph = split->graph;
	struct node whole = { INT64_MAX, INT64_MIN, .process = NONE,
		              .main_line = NONE, .target = NONE };
	struct group group = { NONE, NONE, .slots = NONE,
		               .scheduler = &unknown_scheduler };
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
		            (struct slot_pool){
				    1, .scheduler = &unknown_scheduler });

	struct membership member_of = { open_group(graph, group, whole),
		                        group.slots, roots == 1 };
	struct member_times members = { INT64_MAX, INT64_MIN };
	FOR_EACH (root, &run->processes) {
		if (root->parent == NONE)
			add_member(split, root, member_of, &members);
	}
	close_group(graph, member_of.group, members);
}

/*
 * The sort is stable, so a NODE_OPEN stays before members that start with it.
 */
static void sort_nodes(struct step_graph *graph)
{
	size_t count = graph->nodes.count;
	struct node *nodes = graph->nodes.items;
	struct keyed *order = ALLOCATE(struct keyed, count);

	for (uint32_t i = 0; i < count; i++)
		order[i] = (struct keyed){ nodes[i].start_ns, i };
	sort_by_key(order, count);

	graph->nodes.items = ALLOCATE(struct node, count);
	graph->nodes.capacity = count;
	for (size_t i = 0; i < count; i++)
		graph->nodes.items[i] = nodes[order[i].index];
	free(nodes);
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
		else
			FOR_EACH_LINE (line, graph, run, node)
				node_of[process_id(run, line)] = i;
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
	struct tree_split split = { graph, run, mark_job_ancestors(run),
		                    find_idle_readers(run),
		                    recipes_new(graph, run) };

	add_roots(&split);
	free(split.leads_to_jobs);
	free(split.idle_readers);
	recipes_release(&split.recipes);
	sort_nodes(graph);
	index_nodes(graph, run);
}
