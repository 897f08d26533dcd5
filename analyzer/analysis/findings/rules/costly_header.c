/* One header takes much of the compile time, in many files. */

#include "analysis/findings/build_system.h"
#include "base/text.h"

enum {
	MIN_COMPILES = 3
};

/*
 * What a precompiled header costs, as a multiple of one parse of it. We
 * measured these on libstdc++'s headers, with gcc 12 and clang 14.
 */
#define LOAD_COST 0.15
#define GCC_BUILD_COST 2.7
#define CLANG_BUILD_COST 1.4

static double build_cost(const struct run *run)
{
	const struct process *compiler =
		run_process(run, run->includes.items[0].process);

	return compiler && text_starts(compiler->tool ?: "", "cc1")
	               ? GCC_BUILD_COST
	               : CLANG_BUILD_COST;
}

static const struct header_total *costliest(const struct headers *headers)
{
	FOR_EACH (header, &headers->list) {
		if (header->direct && header->count >= MIN_COMPILES)
			return header;
	}
	return NULL;
}

/*
 * A precompiled header comes first in each file, so it also brings the headers
 * that were billed to others. Every compile waits while it is built.
 */
static int64_t saving_ns(const struct analysis *analysis,
                         const struct header_total *header)
{
	double reach_ns = (double)header_reach_ns(analysis->run, header->path);
	int64_t saved_ns = code_wall_ns(&analysis->code,
	                                (int64_t)(reach_ns * (1 - LOAD_COST)));

	return measure_subtract(saved_ns,
	                        (int64_t)(build_cost(analysis->run) * reach_ns /
	                                  (double)header->count));
}

static const char *how_to_precompile(const struct analysis *analysis)
{
	uint32_t compiler = analysis->run->includes.items[0].process;

	if (compiler != NONE &&
	    language_around(analysis, compiler) == LANGUAGE_CMAKE)
		return "Precompile it with target_precompile_headers(). Or "
		       "drop the #include lines that `report --by header` "
		       "lists.";
	return "Precompile it to a .gch file, and name it with -include. Or "
	       "drop the #include lines that `report --by header` lists.";
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct code_costs *code = &analysis->code;
	const struct header_total *header = costliest(&code->headers);

	if (!header || !is_much_compile_time(code, header->total_ns))
		return;

	int64_t stake_ns = code_wall_ns(code, header->total_ns);
	struct finding finding =
		new_finding(finder, known_or(stake_ns, header->total_ns));
	int64_t saved_ns = saving_ns(analysis, header);

	if (saved_ns > 0)
		finding.saving_ns = saved_ns;
	finding.subject = quote_header(finder, header->path);
	finding.evidence = SENTENCE(
		finder, "%s took %s of compile time, in %s of %s files.",
		finding.subject,
		human_share(header->total_ns, code->compile_ns).text,
		human_count(header->count).text,
		human_count(code->headers.compiles).text);
	finding.fix =
		known_or(saved_ns, 1) > 0
			? how_to_precompile(analysis)
			: "Include it in fewer files. `report --by header` "
			  "lists the #include lines that cost most.";
	add_finding(finder, finding);
}

const struct rule rule_costly_header = {
	.kind = "costly-header",
	.find = find,
	.safe_to_share = true,
};
