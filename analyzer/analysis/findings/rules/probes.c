/* Configure checks and other probes took much of the build. */

#include "analysis/findings/build_system.h"
#include "base/memory.h"

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	bool *in_probe = ALLOCATE(bool, run->processes.count);
	int64_t programs = 0, total_ns = 0;
	bool by_autoconf = false;

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		in_probe[id] = (process->parent != NONE &&
		                in_probe[process->parent]) ||
		               process->role == ROLE_PROBE ||
		               is_configure(process);
		if (in_probe[id]) {
			/* Other configure scripts do not know -C. */
			by_autoconf |=
				find_argument(process, "conftest") != NULL;
			programs += !process->forked;
			total_ns += analysis->times.of[id].weighted_ns;
		}
	}
	free(in_probe);

	struct finding finding = new_finding(finder, total_ns);
	finding.evidence = SENTENCE(finder,
	                            "Configure checks and other probes ran %s "
	                            "programs and took %s.",
	                            human_count(programs).text,
	                            time_and_share(finder, total_ns));
	finding.max_saving_ns = total_ns;
	finding.fix = by_autoconf
	                      ? "Run `configure -C`, and keep config.cache "
	                        "between builds."
	                      : "Keep the configured build directory between "
	                        "builds, or store what the probes found.";
	add_finding(finder, finding);
}

const struct rule rule_probes = {
	.kind = "probes",
	.find = find,
	.safe_to_share = true,
};
