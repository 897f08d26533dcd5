/* GNU ld or gold took much of the build, and faster linkers exist. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"
#include "base/text.h"

static bool is_slow(const struct analysis *analysis, const struct link *link)
{
	const char *name =
		linker_name(run_process(analysis->run, link->linker));

	/* Another linker would do the same LTO, so we must know its part. */
	return (text_equal(name, "bfd") || text_equal(name, "gold")) &&
	       known(link->lto_ns) && !was_held_up(analysis, link->process);
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct link *longest = NULL;
	struct cuts cuts = { 0 };
	int64_t count = 0;

	FOR_EACH (link, &analysis->links.list) {
		if (!is_slow(analysis, link))
			continue;
		cut_linker(&cuts, analysis, link, 1);
		count++;
		if (!longest || link->linker_ns > longest->linker_ns)
			longest = link;
	}
	if (!longest)
		return;

	struct finding finding =
		new_finding(finder, saving_of_cuts(finder, analysis, &cuts));
	uint32_t linker = longest->linker;

	finding.max_saving_ns = finding.stake_ns;
	finding.process = linker;
	finding.subject = quote_link(finder, longest);
	finding.evidence = SENTENCE(
		finder, "%s itself took %s to link %s.",
		quote_name(finder, run_process(analysis->run, linker)->tool,
	                   linker),
		time_of_steps(finder, cuts.wall_ns, count),
		and_more(finder, finding.subject, count - 1));
	finding.fix = SENTENCE(
		finder,
		"Add %s-fuse-ld=mold (or lld) to %s. `phasetrace relink` times "
		"each installed linker.",
		language_around(analysis, linker) == LANGUAGE_CARGO
			? "-Clink-arg="
			: "",
		link_flags_place(analysis, linker));
	add_finding(finder, finding);
}

const struct rule rule_slow_linker = {
	.kind = "slow-linker",
	.find = find,
	.safe_to_share = true,
};
