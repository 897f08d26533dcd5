#include "analysis/graph/recipes.h"

#include "analysis/graph/step_passes.h"
#include "base/hash.h"
#include "base/memory.h"

/* make expands a recipe first, and may then wait long for a job slot. */
#define MAX_GAP_AFTER_SHELL_CALL_NS (10 * MILLISECOND)

struct recipe {
	bool started;
	uint32_t node;      /* its latest */
	uint32_t last_line; /* of that node */
	int64_t longest_line_ns;
};

/*
 * Once make has started a recipe, it has read its makefiles. So a later
 * $(shell ...) comes from expanding the next recipe that it starts.
 */
static void assign_shell_calls(struct recipes *recipes,
                               const struct process *tool, bool *started)
{
	const struct run *run = recipes->run;
	VECTOR(uint32_t) calls = { 0 };
	bool past_reading = false;

	FOR_EACH_CHILD (child, run, tool) {
		uint32_t job = recipes->graph->job_of[process_id(run, child)];
		if (job == NONE)
			continue;

		uint32_t target = run->jobs.items[job].target;
		recipes->target_of_job[job] = target;
		if (target == NONE && past_reading)
			VECTOR_PUSH(&calls, job);
		if (target == NONE || started[target])
			continue;
		past_reading = started[target] = true;
		FOR_EACH (call, &calls)
			recipes->target_of_job[*call] = target;
		calls.count = 0;
	}
	VECTOR_RELEASE(&calls);
}

static uint32_t *new_index(size_t count)
{
	return memset(ALLOCATE(uint32_t, count), 0xff,
	              count * sizeof(uint32_t));
}

struct recipes recipes_new(struct step_graph *graph, const struct run *run)
{
	struct recipes recipes = {
		.graph = graph,
		.run = run,
		.target_of_job = new_index(run->jobs.count),
		.by_target = ALLOCATE(struct recipe, run->targets.count),
	};
	bool *started = ALLOCATE(bool, run->targets.count);

	graph->next_line = new_index(run->processes.count);
	graph->job_of = new_index(run->processes.count);
	for (uint32_t i = 0; i < run->jobs.count; i++)
		graph->job_of[run->jobs.items[i].process] = i;
	FOR_EACH (process, &run->processes) {
		if (process->role == ROLE_BUILD)
			assign_shell_calls(&recipes, process, started);
	}
	free(started);
	return recipes;
}

void recipes_release(struct recipes *recipes)
{
	free(recipes->target_of_job);
	free(recipes->by_target);
}

static bool extends_step(const struct recipes *recipes,
                         const struct recipe *recipe, const struct node *line)
{
	const struct node *step = &recipes->graph->nodes.items[recipe->node];
	uint32_t before = recipes->graph->job_of[recipe->last_line];

	return line->kind == NODE_STEP && step->kind == NODE_STEP &&
	       (recipes->run->jobs.items[before].target != NONE ||
	        line->start_ns - step->end_ns < MAX_GAP_AFTER_SHELL_CALL_NS);
}

bool add_to_recipe(struct recipes *recipes, struct node *node)
{
	struct step_graph *graph = recipes->graph;
	uint32_t job = graph->job_of[node->process];

	node->target = job == NONE ? NONE : recipes->target_of_job[job];
	if (node->target == NONE)
		return false;

	struct recipe *recipe = &recipes->by_target[node->target];
	if (!recipe->started || !extends_step(recipes, recipe, node)) {
		node->continues = recipe->started;
		*recipe = (struct recipe){ true, (uint32_t)graph->nodes.count,
			                   node->process, node_wall_ns(node) };
		return false;
	}

	struct node *step = &graph->nodes.items[recipe->node];
	step->end_ns = MAX(step->end_ns, node->end_ns);
	if (node_wall_ns(node) > recipe->longest_line_ns) {
		recipe->longest_line_ns = node_wall_ns(node);
		step->main_line = node->process;
	}
	graph->next_line[recipe->last_line] = node->process;
	recipe->last_line = node->process;
	return true;
}

void find_job_pools(struct step_graph *graph, const struct run *run)
{
	struct map pools = { 0 };

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];
		const struct job *job = node_job(graph, run, node);
		uint32_t fresh = (uint32_t)graph->pool_depths.count;

		if (!job || job->pool_depth == 0)
			continue;
		if (!graph->pool_of)
			graph->pool_of = new_index(graph->nodes.count);
		graph->pool_of[i] = map_get_or_put(
			&pools,
			hash_combine(node_launcher(graph, node), job->pool),
			fresh);
		if (graph->pool_of[i] == fresh)
			VECTOR_PUSH(&graph->pool_depths, job->pool_depth);
	}
	map_release(&pools);
}
