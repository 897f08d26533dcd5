/* A process, often a compiler, held much memory while it waited for a link. */

#include "analysis/findings/rule.h"

#define MIN_BYTES INT64_C(500000000)

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct link *worst = NULL;

	FOR_EACH (link, &analysis->links.list) {
		if (link->waiter != NONE &&
		    link->waiter_rss_bytes >= MIN_BYTES &&
		    (!worst ||
		     link->waiter_rss_bytes > worst->waiter_rss_bytes))
			worst = link;
	}
	if (!worst)
		return;

	struct finding finding = new_finding(finder, worst->wait_ns);
	/* Memory is at stake here, not only time. */
	finding.urgent = true;
	finding.process = worst->waiter;
	finding.subject = quote_name(
		finder, run_process(analysis->run, worst->waiter)->tool,
		worst->waiter);
	finding.evidence = SENTENCE(
		finder,
		"%.24s held %s of memory while it waited on the link of %s for "
		"%s.",
		finding.subject, human_size(worst->waiter_rss_bytes).text,
		quote_link(finder, worst),
		time_and_share(finder, worst->wait_ns));
	finding.fix = "If memory is short, run fewer jobs. `phasetrace "
		      "simulate --memory SIZE` finds how many fit.";
	add_finding(finder, finding);
}

const struct rule rule_waiter_memory = {
	.kind = "waiter-memory",
	.find = find,
	.safe_to_share = true,
};
