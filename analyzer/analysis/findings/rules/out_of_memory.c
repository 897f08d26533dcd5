/* The kernel's OOM killer ended a process. */

#include "analysis/findings/rule.h"

/* The kernel also kills when the whole machine is short of memory. */
static const char *describe_limit(struct finder *finder)
{
	int64_t bytes = finder->run->machine.memory_limit_bytes;

	if (!known(bytes))
		return ", with no cgroup limit in sight";
	return SENTENCE(finder, " under the cgroup's limit of %s",
	                human_size(bytes).text);
}

/* Whether other processes held a tenth as much memory as the victim. */
static bool had_company(const struct kills *kills)
{
	int64_t own = 0, others = 0;

	FOR_EACH (holder, &kills->running.list) {
		int64_t *sum = holder->process == kills->first ? &own : &others;
		*sum = measure_add(*sum, holder->bytes);
	}
	return others > own / 10;
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	const struct kills *kills = &analysis->kills;
	int64_t count = run->machine.oom_kills;

	/* If all went well, the kernel killed other work in our cgroup. */
	if (count <= 0 || (kills->count == 0 && run->exit_code == 0))
		return;

	struct finding finding = new_finding(finder, run->wall_ns);
	const char *victims =
		SENTENCE(finder, "%s process%s in the cgroup",
	                 human_count(count).text, count == 1 ? "" : "es");

	/* With more SIGKILLs than OOM kills, we cannot tell which were which.
	 */
	if (kills->count > 0 && (int64_t)kills->count <= count) {
		const struct process *first = run_process(run, kills->first);

		finding.process = kills->first;
		finding.subject = quote_name(finder, first->unit ?: first->tool,
		                             kills->first);
		victims = first->unit ? SENTENCE(finder, "%.24s on %s",
		                                 quote_name(finder, first->tool,
		                                            kills->first),
		                                 finding.subject)
		                      : finding.subject;
		if (kills->count > 1)
			victims = SENTENCE(finder, "%s and %zu more", victims,
			                   kills->count - 1);
	}

	bool sure = !run->machine.oom_is_guess && kills->count > 0;
	finding.leads = true;
	finding.evidence = SENTENCE(
		finder,
		"The build %sran out of memory%s: the kernel killed %s.",
		sure ? "" : "probably ", describe_limit(finder), victims);
	finding.fix =
		kills->count == 0 || had_company(kills)
			? "Run fewer jobs at once, or give the build "
			  "more memory."
			: "Give the build more memory, or make this step "
			  "smaller. Little else in the build held memory.";
	add_finding(finder, finding);
}

const struct rule rule_out_of_memory = {
	.kind = "out-of-memory",
	.find = find,
	.safe_to_share = true,
};
