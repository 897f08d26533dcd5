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

/* A needless wait, and what the critical path gains if it alone is removed. */
struct priced_wait {
	struct member_wait wait;
	int64_t gain_ns;
};

/* Sets `blamed` to the prerequisite that the user would remove. */
static const char *describe_wait(struct finder *finder,
                                 const struct analysis *analysis,
                                 struct member_wait wait, const char **blamed)
{
	struct indirect_wait through = wait_through(
		analysis->run, &analysis->graph, &analysis->observed, wait);
	const char *first = *blamed = quote_node(finder, analysis, wait.first);

	if (through.target == NONE || finder->redaction)
		return SENTENCE(finder, "%s, but read nothing that it wrote",
		                first);

	const char *name = quote_name(
		finder, analysis->run->targets.items[through.target].name,
		NONE);
	if (!through.unread || through.members < 2)
		return SENTENCE(
			finder,
			"%s (through %s), but read nothing that it wrote",
			first, name);
	*blamed = name;
	return SENTENCE(
		finder,
		"all of %s (%s steps), but read nothing that they wrote", name,
		human_count((int64_t)through.members).text);
}

static void report(struct finder *finder, const struct analysis *analysis,
                   struct priced_wait priced)
{
	struct member_wait wait = priced.wait;
	struct step_graph fixed = graph_without_waits(
		&analysis->graph, &analysis->observed, wait.then);
	int64_t saving_ns = saving_with_graph(finder, analysis, &fixed);
	struct finding finding =
		new_finding(finder, MAX(saving_ns, finder->min_stake_ns));
	const char *blamed;
	const char *waited = describe_wait(finder, analysis, wait, &blamed);

	VECTOR_RELEASE(&fixed.edges);
	finding.saving_ns = saving_ns;
	finding.process = analysis->graph.nodes.items[wait.then].process;
	finding.subject = quote_node(finder, analysis, wait.then);
	finding.evidence = SENTENCE(
		finder,
		"%s waited for %s. If it waits only for what it reads, the "
		"critical path is %s shorter%s.",
		finding.subject, waited, human_time(priced.gain_ns).text,
		saving_ns < priced.gain_ns / 20
			? ", but only a build with more jobs or cores gains"
			: "");
	finding.fix = fix_for(finder, language_of(analysis, wait.then),
	                      analysis->observed.steps[wait.then].compiles,
	                      blamed, finding.subject);
	add_finding(finder, finding);
}

static int64_t path_ns(const struct run *run, const struct step_graph *graph)
{
	struct critical_path path = critical_path_of(run, graph);
	int64_t wall_ns = path.wall_ns;

	critical_path_release(&path);
	return wall_ns;
}

static int64_t gain_ns(const struct analysis *analysis, struct member_wait wait)
{
	struct step_graph fixed = graph_without_waits(
		&analysis->graph, &analysis->observed, wait.then);
	int64_t gain = analysis->path.wall_ns - path_ns(analysis->run, &fixed);

	VECTOR_RELEASE(&fixed.edges);
	return gain;
}

static bool is_worthwhile(const struct analysis *analysis, int64_t gain)
{
	return gain >= MIN_GAIN_NS &&
	       (double)gain >= MIN_SHARE * (double)analysis->path.wall_ns;
}

static int by_gain(const void *left, const void *right)
{
	const struct priced_wait *a = left, *b = right;

	return COMPARE(b->gain_ns, a->gain_ns)
	               ?: COMPARE(a->wait.then, b->wait.then);
}

/*
 * Cutting a chain at either of two places often gains the same time. So a wait
 * is reported only if it still matters once the costlier ones are gone.
 */
static void report_distinct(struct finder *finder,
                            const struct analysis *analysis,
                            const struct priced_wait *waits, size_t count)
{
	struct step_graph graph = analysis->graph;
	int64_t wall_ns = analysis->path.wall_ns;

	for (size_t i = 0; i < count; i++) {
		struct step_graph fixed = graph_without_waits(
			&graph, &analysis->observed, waits[i].wait.then);
		int64_t fixed_ns = path_ns(analysis->run, &fixed);

		if (!is_worthwhile(analysis, wall_ns - fixed_ns)) {
			VECTOR_RELEASE(&fixed.edges);
			continue;
		}
		report(finder, analysis, waits[i]);
		if (graph.edges.items != analysis->graph.edges.items)
			VECTOR_RELEASE(&graph.edges);
		graph = fixed;
		wall_ns = fixed_ns;
	}
	if (graph.edges.items != analysis->graph.edges.items)
		VECTOR_RELEASE(&graph.edges);
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct path_step *steps = analysis->path.steps.items;
	struct priced_wait waits[MAX_CANDIDATES];
	struct heap longest = { 0 };
	size_t count = 0;

	if (!analysis->observed.steps)
		return;
	for (uint32_t i = 1; i < analysis->path.steps.count; i++)
		top_push(&longest, MAX_CANDIDATES, steps[i - 1].wall_ns, i);
	top_sort(&longest);
	FOR_EACH (step, &longest) {
		struct member_wait wait = wait_between(
			&analysis->graph, steps[step->index - 1].node,
			steps[step->index].node);

		if (!wait_is_needless(analysis->run, &analysis->graph,
		                      &analysis->observed, wait))
			continue;
		waits[count] =
			(struct priced_wait){ wait, gain_ns(analysis, wait) };
		count += is_worthwhile(analysis, waits[count].gain_ns);
	}
	VECTOR_RELEASE(&longest);
	qsort(waits, count, sizeof *waits, by_gain);
	report_distinct(finder, analysis, waits, count);
}

const struct rule rule_needless_wait = {
	.kind = "needless-wait",
	.find = find,
	.safe_to_share = true,
};
