/* A compiler cache, such as ccache, had to run the compiler. */

#include "analysis/findings/rule.h"
#include "base/memory.h"

enum {
	MIN_MISSES = 2,
};

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	bool *compiled = ALLOCATE(bool, run->processes.count);
	int64_t lookups = 0, misses = 0, missed_ns = 0;
	uint32_t cache = NONE;

	/* Backwards, so that children come before their parents. */
	for (uint32_t id = (uint32_t)run->processes.count; id-- > 0;) {
		const struct process *process = run_process(run, id);

		if (process->role == ROLE_CACHE) {
			/* A cache execs a command that it cannot cache. */
			if (process->forked || process->successor != NONE)
				continue;
			cache = id;
			lookups++;
			misses += compiled[id];
			missed_ns += compiled[id] ? finder->subtree_ns[id] : 0;
		} else if (process->parent != NONE) {
			compiled[process->parent] |=
				compiled[id] || process->role == ROLE_COMPILE;
		}
	}
	free(compiled);
	if (misses < MIN_MISSES)
		return;

	struct finding finding = new_finding(finder, missed_ns);
	finding.subject =
		quote_name(finder, run_process(run, cache)->tool, cache);
	finding.evidence = SENTENCE(finder,
	                            "%s missed the cache %s times out of %s, "
	                            "and the misses took %s.",
	                            finding.subject, human_count(misses).text,
	                            human_count(lookups).text,
	                            time_and_share(finder, missed_ns));
	finding.max_saving_ns = missed_ns;
	finding.fix = "Keep the cache's directory between builds. If you do, "
		      "`ccache -sv` shows why it misses.";
	add_finding(finder, finding);
}

const struct rule rule_cache_misses = {
	.kind = "cache-misses",
	.find = find,
	.safe_to_share = true,
};
