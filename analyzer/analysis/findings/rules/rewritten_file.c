/* A generated file was written again with the same bytes, and steps ran. */

#include "analysis/findings/declared.h"
#include "base/buffer.h"
#include "base/memory.h"

/* Such a rebuild is all waste, so a small share of the build is enough. */
#define MIN_SHARE 0.05

static const char *const fixes[LANGUAGE_COUNT] = {
	[LANGUAGE_OTHER] = "Write it under another name, and replace it only "
			   "if `cmp` finds a difference.",
	[LANGUAGE_MAKE] = "Have its recipe write $@.tmp, and end with `cmp -s "
			  "$@.tmp $@ || mv $@.tmp $@`.",
	[LANGUAGE_NINJA] = "Replace it only if `cmp` finds a difference, and "
			   "set `restat = 1` in its rule.",
	[LANGUAGE_CMAKE] =
		"Write it under another name, then run `cmake -E "
		"copy_if_different`, and list it in OUTPUT or BYPRODUCTS.",
};

/* By cause: the share of the wall time of the steps that had no other cause. */
static int64_t *wasted_times(const struct analysis *analysis)
{
	int64_t *wasted_ns = ALLOCATE(int64_t, analysis->rebuilds.causes.count);

	for (size_t id = 0; id < analysis->run->processes.count; id++) {
		const struct rebuilt_step *step =
			&analysis->rebuilds.steps[analysis->graph.node_of[id]];

		if (step->causes == 1)
			wasted_ns[step->cause] +=
				analysis->times.of[id].weighted_ns;
	}
	return wasted_ns;
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct rebuilds *rebuilds = &analysis->rebuilds;

	if (!rebuilds->steps)
		return;

	int64_t *wasted_ns = wasted_times(analysis);
	FOR_EACH (cause, &rebuilds->causes) {
		const struct observed_file *file =
			&analysis->observed.files.items[cause->file];
		int64_t saving_ns = wasted_ns[cause - rebuilds->causes.items];
		struct finding finding = new_finding(
			finder, MAX(saving_ns, finder->min_stake_ns));
		struct buffer steps = { 0 };

		if (cause->reason != REBUILD_REWRITTEN ||
		    (double)saving_ns <=
		            MIN_SHARE * (double)analysis->times.busy_ns)
			continue;
		add_counted(&steps, (int64_t)cause->steps, "step", "s");
		finding.saving_ns = saving_ns;
		finding.process = file->writing_process;
		finding.subject = quote_file(finder, analysis, cause->file);
		finding.evidence =
			SENTENCE(finder,
		                 "%s was written again with the same bytes, "
		                 "which made %s run and cost about %s.",
		                 finding.subject, buffer_text(&steps),
		                 time_and_share(finder, saving_ns));
		finding.fix = fixes[language_of(analysis, file->writer)]
		                      ?: fixes[LANGUAGE_OTHER];
		add_finding(finder, finding);
		buffer_release(&steps);
	}
	free(wasted_ns);
}

const struct rule rule_rewritten_file = {
	.kind = "rewritten-file",
	.find = find,
	.safe_to_share = true,
};
