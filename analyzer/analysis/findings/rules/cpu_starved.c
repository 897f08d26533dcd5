/* Other work on the machine kept the build from the cores. */

#include "analysis/findings/rule.h"

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	const struct delays *delays = &analysis->delays;

	if (!is_starved(analysis))
		return;

	struct finding finding = new_finding(finder, delays->starved_ns);
	const char *cause = "most likely by other work on the machine";
	if (known(delays->others_cpu_ns))
		cause = SENTENCE(
			finder, "as other work kept %.1f of %d core%s busy",
			(double)delays->others_cpu_ns / (double)run->wall_ns,
			run->cores, run->cores == 1 ? "" : "s");

	finding.leads = true;
	finding.saving_ns = delays->starved_ns;
	finding.evidence = SENTENCE(
		finder,
		"The build was starved of CPU, %s. That cost about %s, and "
		"inflates the wall times here.",
		cause, time_and_share(finder, delays->starved_ns));
	finding.fix = "Stop the other work, or build on a quieter machine. "
		      "Until then, judge steps by their CPU time.";
	add_finding(finder, finding);
}

const struct rule rule_cpu_starved = {
	.kind = "cpu-starved",
	.find = find,
	.safe_to_share = true,
};
