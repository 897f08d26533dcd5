/* The steps ran one after another, and no earlier rule has found out why. */

#include "analysis/findings/build_system.h"

enum {
	/* A compiler's driver runs up to so many: compile, assemble, link. */
	DRIVER_STEPS = 3,
};

static const char *fix_for(const struct analysis *analysis)
{
	if (language_of(analysis, longest_step(analysis)->node) ==
	    LANGUAGE_CARGO)
		return "Depend on fewer of the crates on the critical path, or "
		       "turn off the features that chain them.";
	if (has_build_tool(analysis))
		return "Remove the dependencies that no step needs. `run "
		       "--files` finds them.";
	return "Run the steps that do not need each other at once, as make -j "
	       "would.";
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	int64_t wall_ns = analysis->times.busy_ns;
	int64_t cpu_ns = known_or(analysis->cpu_ns, 0);
	double cores = run_usable_cores(analysis->run);
	/* One process alone for 80% of the time, on at most 1.5 cores. */
	bool serial = analysis->alone_ns / 4 >= wall_ns / 5 &&
	              cpu_ns / 3 <= wall_ns / 2;

	if (!serial || finder->found.list.count > 0 ||
	    !has_idle_cores(analysis) ||
	    (!has_build_tool(analysis) &&
	     analysis->graph.steps <= DRIVER_STEPS))
		return;

	int64_t shortest_ns = MAX(longest_step(analysis)->wall_ns,
	                          shortest_on_all_cores(analysis));
	struct finding finding = new_finding(finder, wall_ns - shortest_ns);
	finding.evidence = SENTENCE(
		finder,
		"The build was serial: %s steps waited for each other and kept "
		"%.1f of %g cores busy.",
		human_count((int64_t)analysis->graph.steps).text,
		busy_cores(analysis), cores);
	finding.max_saving_ns = finding.stake_ns;
	finding.fix = fix_for(analysis);
	add_finding(finder, finding);
}

const struct rule rule_serial = {
	.kind = "serial",
	.find = find,
	.safe_to_share = true,
};
