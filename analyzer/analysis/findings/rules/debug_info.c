/* Links took much of the build, and wrote mostly debug sections. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"

static const char *fix_for(struct finder *finder,
                           const struct analysis *analysis, uint32_t linker)
{
	if (language_around(analysis, linker) == LANGUAGE_CARGO)
		return "Set `debug = \"line-tables-only\"` or `split-debuginfo "
		       "= \"unpacked\"` in Cargo.toml's profile.";
	return SENTENCE(finder,
	                "Add -gsplit-dwarf to %s, or -g1 if line numbers are "
	                "enough.",
	                compile_flags_place(analysis, linker));
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct link *longest = NULL;
	struct cuts cuts = { 0 };

	FOR_EACH (link, &analysis->links.list) {
		if (link->debug_bytes <= link->output_bytes / 2 ||
		    !known(link->output_bytes) || !known(link->lto_ns) ||
		    was_held_up(analysis, link->process))
			continue;
		cut_linker(&cuts, analysis, link,
		           (double)link->debug_bytes /
		                   (double)link->output_bytes);
		if (!longest || link->linker_ns > longest->linker_ns)
			longest = link;
	}
	if (!longest)
		return;

	const char *others =
		cuts.list.count == 1
			? ""
			: SENTENCE(finder, " %s links wrote mostly debug info.",
	                           human_count((int64_t)cuts.list.count).text);
	struct finding finding =
		new_finding(finder, saving_of_cuts(finder, analysis, &cuts));

	finding.max_saving_ns = finding.stake_ns;
	finding.process = longest->linker;
	finding.subject = quote_link(finder, longest);
	finding.evidence = SENTENCE(
		finder,
		"Debug info is %s of the %s of %s, whose linker took %s.%s",
		human_share(longest->debug_bytes, longest->output_bytes).text,
		human_size(longest->output_bytes).text, finding.subject,
		time_and_share(finder, longest->linker_ns), others);
	finding.fix = fix_for(finder, analysis, longest->linker);
	add_finding(finder, finding);
}

const struct rule rule_debug_info = {
	.kind = "debug-info",
	.find = find,
	.safe_to_share = true,
};
