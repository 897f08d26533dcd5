/* Links ran while nothing else did. */

#include "analysis/findings/rule.h"
#include "model/walk.h"

static int64_t time_alone(const struct analysis *analysis,
                          const struct link *link)
{
	const struct run *run = analysis->run;
	const struct process *top = run_process(run, link->process);
	int64_t alone_ns = 0;

	for (const struct process *at = top; at; at = walk_below(run, top, at))
		alone_ns += analysis->times.of[process_id(run, at)].alone_ns;
	return alone_ns;
}

/* A linker with threads may run alone and still fill the cores. */
static bool fills_cores(const struct analysis *analysis,
                        const struct link *link)
{
	const struct run *run = analysis->run;
	double cpu_ns = (double)run_process(run, link->linker)->cpu_ns;

	return cpu_ns >=
	       0.75 * MAX(run_usable_cores(run), 2) * (double)link->wait_ns;
}

static const char *fix_for(const struct link *link)
{
	if (!known(link->lto_ns) || link->lto_ns > link->wait_ns / 2)
		return "Leave out -flto while you develop, and keep it for "
		       "releases.";
	return "Link less: make shared libraries of the parts that rarely "
	       "change. `phasetrace relink` times each installed linker.";
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct link *longest = NULL;
	int64_t count = 0, total_ns = 0, longest_ns = 0;

	FOR_EACH (link, &analysis->links.list) {
		int64_t alone_ns = time_alone(analysis, link);

		/* If the traced command is the link, of course it ran alone. */
		if (alone_ns == 0 || link->waiter == NONE)
			continue;
		if (was_held_up(analysis, link->process) ||
		    fills_cores(analysis, link) ||
		    is_explained(finder, analysis, link->linker))
			continue;
		count++;
		total_ns = measure_add(total_ns, alone_ns);
		if (alone_ns > longest_ns) {
			longest_ns = alone_ns;
			longest = link;
		}
	}
	if (!longest)
		return;

	struct finding finding = new_finding(finder, total_ns);
	finding.process = longest->linker;
	finding.subject = quote_link(finder, longest);
	if (longest_ns >= total_ns - total_ns / 50)
		finding.evidence = SENTENCE(
			finder, "The link of %s ran alone for %s.",
			finding.subject, time_and_share(finder, total_ns));
	else
		finding.evidence = SENTENCE(
			finder,
			"%s links, led by %s with %s, ran alone for %s.",
			human_count(count).text, finding.subject,
			human_time(longest_ns).text,
			time_and_share(finder, total_ns));
	finding.max_saving_ns = total_ns;
	finding.fix = fix_for(longest);
	add_finding(finder, finding);
}

const struct rule rule_link_alone = {
	.kind = "link-alone",
	.find = find,
	.safe_to_share = true,
};
