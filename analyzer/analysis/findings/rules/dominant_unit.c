/* One step is at least half of the critical path. */

#include "analysis/findings/build_system.h"
#include "base/text.h"
#include "model/walk.h"

/* Whether the step takes at least 1.5 times as long as any other. */
static bool stands_out(const struct analysis *analysis,
                       const struct path_step *step)
{
	const struct step_graph *graph = &analysis->graph;
	size_t others = 0;

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (node->kind != NODE_STEP || i == step->node)
			continue;
		if (3 * node_wall_ns(node) > 2 * step->wall_ns)
			return false;
		others++;
	}

	/* In a plain `cc a.c`, cc1, as and ld all work on the same unit. */
	const struct group *group =
		&graph->groups.items[graph->nodes.items[step->node].group];
	return others > 0 &&
	       (has_build_tool(analysis) || others > 2 || group->depth == 0);
}

/* Leaves out the step's links and probes, which have rules of their own. */
static int64_t time_alone(const struct analysis *analysis,
                          const struct path_step *step)
{
	const struct run *run = analysis->run;
	const struct process *top = run_process(
		run, analysis->graph.nodes.items[step->node].process);
	int64_t alone_ns = 0;

	for (const struct process *at = top; at;
	     at = walk_below(run, top, at)) {
		uint32_t id = process_id(run, at);

		if (analysis->links.of[id] == NONE && at->role != ROLE_PROBE)
			alone_ns += analysis->times.of[id].alone_ns;
	}
	return alone_ns;
}

/* Such a step should not run at all, as rewritten-file says. */
static bool ran_for_nothing(const struct rebuilds *rebuilds, uint32_t node)
{
	return rebuilds->steps && rebuilds->steps[node].causes == 1 &&
	       rebuilds->causes.items[rebuilds->steps[node].cause].reason ==
	               REBUILD_REWRITTEN;
}

static const char *where_to_look(const struct run *run)
{
	if (run->phases.count > 0)
		return " `report --by phase` shows why it is slow.";
	return run->seeks_phases ? "" : " `run --phases` shows why it is slow.";
}

static const char *fix_for(struct finder *finder,
                           const struct analysis *analysis,
                           const struct path_step *step)
{
	const struct process *tool =
		build_tool_above(analysis->run, step->process);

	if (step->role != ROLE_COMPILE)
		return "Make this step faster, or split it into steps that can "
		       "run at once.";
	/* Its files compile as one, and --phases cannot enter its compiler. */
	if (tool && text_equal(tool->tool, "go"))
		return "Split the package, so that its parts compile at once.";
	return SENTENCE(
		finder, "%s%s",
		language_of(analysis, step->node) == LANGUAGE_CARGO
			? "Split the crate, so that its parts compile at once."
			: "Split it into files that can compile at once.",
		where_to_look(analysis->run));
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct path_step *step = longest_step(analysis);

	if (!step || 2 * step->wall_ns < analysis->path.wall_ns ||
	    !stands_out(analysis, step) ||
	    is_configure(run_process(analysis->run, step->process)) ||
	    is_explained(finder, analysis, step->process) ||
	    ran_for_nothing(&analysis->rebuilds, step->node) ||
	    was_held_up(analysis,
	                analysis->graph.nodes.items[step->node].process))
		return;

	struct finding finding =
		new_finding(finder, time_alone(analysis, step));
	finding.process = step->process;
	finding.subject = quote_name(finder, step->unit, step->process);
	finding.evidence = SENTENCE(
		finder,
		"%s dominates the critical path, with %s of %s, and ran alone "
		"for %s.",
		finding.subject, human_time(step->wall_ns).text,
		human_time(analysis->path.wall_ns).text,
		time_and_share(finder, finding.stake_ns));
	finding.max_saving_ns = finding.stake_ns;
	finding.fix = fix_for(finder, analysis, step);
	add_finding(finder, finding);
}

const struct rule rule_dominant_unit = {
	.kind = "dominant-unit",
	.find = find,
	.safe_to_share = true,
};
