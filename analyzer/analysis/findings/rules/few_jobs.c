/* The build tool had job slots for at most half of the cores. */

#include "analysis/findings/rule.h"

static void find(struct finder *finder, const struct analysis *analysis)
{
	double cores = run_usable_cores(analysis->run);
	int64_t jobs = 0;

	FOR_EACH (slots, &analysis->graph.slots)
		jobs = MAX(jobs, (int64_t)slots->limit);
	if (!has_idle_cores(analysis) || jobs == 0 || 2 * (double)jobs > cores)
		return;

	/* No build beats its critical path, or its CPU time on all cores. */
	int64_t shortest_ns =
		MAX(analysis->path.wall_ns, shortest_on_all_cores(analysis));
	struct finding finding =
		new_finding(finder, analysis->times.busy_ns - shortest_ns);
	struct formatted steps = human_count((int64_t)analysis->graph.steps);
	const char *how =
		jobs > 1 ? SENTENCE(finder, "ran its %s steps %s at a time",
	                            steps.text, human_count(jobs).text)
			 : SENTENCE(finder,
	                            "was serial: %s steps ran one at a time",
	                            steps.text);

	finding.evidence = SENTENCE(
		finder,
		"The build %s and kept %.1f of %g cores busy, so a higher -j "
		"could save up to %s.",
		how, busy_cores(analysis), cores,
		time_and_share(finder, finding.stake_ns));
	finding.fix = "Run more jobs at once. `phasetrace simulate -j N` "
		      "predicts the time and the memory.";
	add_finding(finder, finding);
}

const struct rule rule_few_jobs = {
	.kind = "few-jobs",
	.find = find,
	.safe_to_share = true,
};
