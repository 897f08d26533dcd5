/* The build wanted more CPU than its cgroup's quota allows. */

#include "analysis/findings/rule.h"

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	const struct delays *delays = &analysis->delays;
	int64_t without_others_ns = run->wall_ns - delays->starved_ns;

	if (!is_long_delay(delays->quota_ns, without_others_ns))
		return;

	struct finding finding = new_finding(finder, delays->quota_ns);
	finding.leads = true;
	finding.saving_ns = delays->quota_ns;
	finding.evidence = SENTENCE(
		finder,
		"The cgroup's CPU quota held the build to %g of %d core%s. "
		"Waiting for it cost about %s, and inflates the wall times "
		"here.",
		run_usable_cores(run), run->cores, run->cores == 1 ? "" : "s",
		time_and_share(finder, delays->quota_ns));
	finding.fix = "Raise the quota: `--cpus` in Docker, `limits.cpu` in "
		      "Kubernetes, or `CPUQuota=` in systemd.";
	add_finding(finder, finding);
}

const struct rule rule_cpu_quota = {
	.kind = "cpu-quota",
	.find = find,
	.safe_to_share = true,
};
