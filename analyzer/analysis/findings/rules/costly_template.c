/* Instantiating one template takes much of the compile time. */

#include "analysis/findings/rule.h"

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct code_costs *code = &analysis->code;
	const struct definition_groups *groups =
		&code->groups[DEFINITION_TEMPLATE];
	const struct definition_group *group = groups->list.items;

	if (groups->list.count == 0 ||
	    !is_much_compile_time(code, group->total_ns))
		return;

	int64_t stake_ns = code_wall_ns(code, group->total_ns);
	struct finding finding =
		new_finding(finder, known_or(stake_ns, group->total_ns));

	if (group->repeated_ns >= group->total_ns / 3) {
		finding.saving_ns = code_wall_ns(code, group->repeated_ns);
		finding.fix = "Several files repeat the same instantiations. "
			      "Move their uses into one source file, or "
			      "declare those that are not inline `extern "
			      "template`.";
	} else {
		finding.fix = "Use it with fewer distinct arguments, or move "
			      "the code that does not depend on them out of "
			      "it. See `report --by template`.";
	}
	/* A redacted export has no names from the source code. */
	finding.subject = finder->redaction
	                          ? "a template"
	                          : quote_name(finder, group->name, NONE);
	finding.evidence = SENTENCE(
		finder, "%s took %s of compile time, in %s %s.",
		finder->redaction
			? "One template"
			: SENTENCE(finder, "Template %s", finding.subject),
		human_share(group->total_ns, code->compile_ns).text,
		human_count(group->count).text,
		group->count == 1 ? "instantiation" : "instantiations");
	add_finding(finder, finding);
}

const struct rule rule_costly_template = {
	.kind = "costly-template",
	.find = find,
	.safe_to_share = true,
};
