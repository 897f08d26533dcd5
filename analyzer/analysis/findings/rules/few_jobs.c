/* The build tool had job slots for at most half of the cores. */

#include "analysis/findings/saving.h"

/* A job for each core, unless that many would not fit the memory limit. */
static uint32_t best_jobs(struct finder *finder,
                          const struct analysis *analysis)
{
	double cores = run_usable_cores(analysis->run);
	struct conditions all = { (uint32_t)(cores + 0.5), .cores = cores };
	int64_t limit_bytes = analysis->run->machine.memory_limit_bytes;

	if (limit_bytes <= 0)
		return all.jobs;
	return simulate_within(recorded_workload(finder, analysis), all,
	                       limit_bytes)
	        .jobs;
}

/* The outermost one sets the limit for the others. */
static const char *name_tool(struct finder *finder,
                             const struct analysis *analysis)
{
	FOR_EACH (group, &analysis->graph.groups) {
		if (group->slots != NONE &&
		    group->scheduler->jobs_letter == 'j')
			return quote_name(
				finder,
				run_process(analysis->run, group->process)
					->tool,
				group->process);
	}
	return NULL;
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	double cores = run_usable_cores(analysis->run);
	int64_t jobs = 0;

	FOR_EACH (slots, &analysis->graph.slots)
		jobs = MAX(jobs, (int64_t)slots->limit);
	if (!has_idle_cores(analysis) || jobs == 0 || 2 * (double)jobs > cores)
		return;

	struct conditions more = { .jobs = best_jobs(finder, analysis) };
	struct finding finding =
		new_finding(finder, saving_under(finder, analysis, more));
	const char *tool = name_tool(finder, analysis);
	struct formatted steps = human_count((int64_t)analysis->graph.steps);
	const char *how =
		jobs > 1 ? SENTENCE(finder, "ran its %s steps %s at a time",
	                            steps.text, human_count(jobs).text)
			 : SENTENCE(finder,
	                            "was serial: %s steps ran one at a time",
	                            steps.text);

	/* A dependency that we could not see would make the saving smaller. */
	if (graph_is_exact(&analysis->graph))
		finding.saving_ns = finding.stake_ns;
	else
		finding.max_saving_ns = finding.stake_ns;
	finding.evidence =
		SENTENCE(finder, "The build %s and kept %.1f of %g cores busy.",
	                 how, busy_cores(analysis), cores);
	finding.fix =
		tool ? SENTENCE(finder, "Give %s a higher -j: -j%u.", tool,
	                        more.jobs)
		     : SENTENCE(finder, "Run %u jobs at once.", more.jobs);
	add_finding(finder, finding);
}

const struct rule rule_few_jobs = {
	.kind = "few-jobs",
	.find = find,
	.safe_to_share = true,
};
