/* A long step waited for a job slot, and then ran on after the others. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"
#include "analysis/graph/step_name.h"
#include "base/memory.h"

struct straggler {
	uint32_t node; /* or NONE */
	int64_t queued_ns;
};

/* Of the long steps that were ready long before they started, the last. */
static struct straggler find_straggler(const struct finder *finder,
                                       const struct step_graph *graph)
{
	int64_t *ready_ns = ALLOCATE(int64_t, graph->nodes.count), end_ns = 0;
	struct straggler last = { .node = NONE };

	find_ready_times(graph, ready_ns);
	for (uint32_t id = 0; id < graph->nodes.count; id++) {
		const struct node *node = &graph->nodes.items[id];
		int64_t queued_ns = node->start_ns - ready_ns[id];

		/* Any other step may have waited for an input that we miss. */
		if (node->kind == NODE_STEP && node->declared &&
		    MIN(queued_ns, node_wall_ns(node)) >=
		            finder->min_saving_ns &&
		    node->end_ns > end_ns) {
			last = (struct straggler){ id, queued_ns };
			end_ns = node->end_ns;
		}
	}
	free(ready_ns);
	return last;
}

/* NULL if the tool lets nobody choose the order. */
static const char *fix_for(struct finder *finder,
                           const struct analysis *analysis, uint32_t node,
                           const char *unit)
{
	const struct node *step = &analysis->graph.nodes.items[node];
	const char *target = node_target_name(analysis->run, step);

	target = target ? quote_name(finder, target, step->process) : unit;
	switch (language_of(analysis, node)) {
	case LANGUAGE_MAKE:
		return SENTENCE(finder,
		                "List %s first among the prerequisites, since "
		                "make starts them in order.",
		                target);
	case LANGUAGE_NINJA:
		return SENTENCE(finder,
		                "Put the build statement of %s before the "
		                "others.",
		                target);
	case LANGUAGE_CMAKE:
		return SENTENCE(finder,
		                "List %s first among its target's sources, and "
		                "define that target early.",
		                unit);
	default:
		return NULL;
	}
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct step_graph *graph = &analysis->graph;

	if (!could_use_more_cores(analysis) || graph->steps == 0)
		return;

	struct straggler late = find_straggler(finder, graph);
	if (late.node == NONE)
		return;

	const struct node *step = &graph->nodes.items[late.node];
	if (was_held_up(analysis, step->process))
		return;

	struct conditions early = { .variation.first = late.node };
	struct finding finding =
		new_finding(finder, saving_under(finder, analysis, early));
	struct file_refs scratch = { 0 };

	finding.saving_ns = finding.stake_ns;
	finding.process =
		process_id(analysis->run, step_command(analysis->run, step));
	finding.subject = quote_name(
		finder, step_name_of(analysis->run, step, &scratch).text,
		finding.process);
	file_refs_release(&scratch);
	finding.evidence = SENTENCE(
		finder,
		"%s waited %s for a job slot and then took %s, which left "
		"cores idle at the end.",
		finding.subject, human_time(late.queued_ns).text,
		human_time(node_wall_ns(step)).text);
	finding.fix = fix_for(finder, analysis, late.node, finding.subject);
	if (finding.fix)
		add_finding(finder, finding);
}

const struct rule rule_late_start = {
	.kind = "late-start",
	.find = find,
	.safe_to_share = true,
};
