/* A step on the critical path waited for steps from which it read nothing. */

#include "analysis/findings/declared.h"
#include "analysis/findings/saving.h"
#include "analysis/rebuilds/waits.h"
#include "base/heap.h"

/* The fix is one line, so a small share of the path is enough. */
#define MIN_SHARE 0.05
#define MIN_GAIN_NS (100 * MILLISECOND)

enum {
	/* Each costs a pass over the graph. We try those after the longest
	 * steps. */
	MAX_CANDIDATES = 16,
};

static const char *fix_for(struct finder *finder, enum build_language language,
                           bool compiles, const char *first, const char *then)
{
	if (language == LANGUAGE_CMAKE && compiles)
		return SENTENCE(finder,
		                "A compile waits for all that its target "
		                "generates or depends on: move the sources "
		                "that need %s to a target of their own.",
		                first);
	if (language == LANGUAGE_CMAKE)
		return SENTENCE(finder,
		                "A command waits for all that its target links "
		                "or depends on: give %s a target of its own, "
		                "or drop the add_dependencies().",
		                then);
	return SENTENCE(
		finder,
		"Remove %s, or the target that leads to it, from the %s of %s.",
		first, language == LANGUAGE_MAKE ? "prerequisites" : "inputs",
		then);
}

static void price(struct finder *finder, const struct analysis *analysis,
                  struct member_wait wait)
{
	struct step_graph fixed = graph_without_waits(
		&analysis->graph, &analysis->observed, wait.then);
	struct critical_path path = critical_path_of(analysis->run, &fixed);
	int64_t gain_ns = analysis->path.wall_ns - path.wall_ns;

	if (gain_ns >= MIN_GAIN_NS &&
	    (double)gain_ns >= MIN_SHARE * (double)analysis->path.wall_ns) {
		int64_t saving_ns = saving_with_graph(finder, analysis, &fixed);
		struct finding finding = new_finding(
			finder, MAX(saving_ns, finder->min_stake_ns));
		const char *first = quote_node(finder, analysis, wait.first);

		finding.saving_ns = saving_ns;
		finding.process =
			analysis->graph.nodes.items[wait.then].process;
		finding.subject = quote_node(finder, analysis, wait.then);
		finding.evidence = SENTENCE(
			finder,
			"%s waited for %s, but read nothing that it wrote. "
			"Without the wait, the critical path is %s shorter%s.",
			finding.subject, first, human_time(gain_ns).text,
			saving_ns < gain_ns / 20 ? ", but only a build with "
						   "more jobs or cores gains"
						 : "");
		finding.fix =
			fix_for(finder, language_of(analysis, wait.then),
		                analysis->observed.steps[wait.then].compiles,
		                first, finding.subject);
		add_finding(finder, finding);
	}
	critical_path_release(&path);
	VECTOR_RELEASE(&fixed.edges);
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct path_step *steps = analysis->path.steps.items;
	struct heap longest = { 0 };

	if (!analysis->observed.steps)
		return;
	for (uint32_t i = 1; i < analysis->path.steps.count; i++)
		top_push(&longest, MAX_CANDIDATES, steps[i - 1].wall_ns, i);
	top_sort(&longest);
	FOR_EACH (step, &longest) {
		struct member_wait wait = wait_between(
			&analysis->graph, steps[step->index - 1].node,
			steps[step->index].node);

		if (wait_is_needless(analysis->run, &analysis->graph,
		                     &analysis->observed, wait))
			price(finder, analysis, wait);
	}
	VECTOR_RELEASE(&longest);
}

const struct rule rule_needless_wait = {
	.kind = "needless-wait",
	.find = find,
	.safe_to_share = true,
};
