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

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct link *longest = NULL;
	int64_t count = 0, total_ns = 0, longest_ns = 0;

	FOR_EACH (link, &analysis->links.list) {
		int64_t alone_ns = time_alone(analysis, link);

		/* If the traced command is the link, of course it ran alone. */
		if (alone_ns == 0 || link->waiter == NONE)
			continue;
		if (was_held_up(analysis, link->process))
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
	finding.fix =
		"Use a faster linker, or run LTO in parallel. `phasetrace "
		"simulate --speedup link=4` predicts the gain.";
	add_finding(finder, finding);
}

const struct rule rule_link_alone = {
	.kind = "link-alone",
	.find = find,
	.safe_to_share = true,
};
