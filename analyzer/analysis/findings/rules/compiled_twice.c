/* One source was compiled into several objects with the same options. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"
#include "base/hash.h"
#include "base/text.h"

struct compile_key {
	uint64_t hash;
	const char *output; /* NULL unless the command compiles to an object */
};

/* These options name what a compile writes, and do not change the code. */
static bool names_output(const char *option)
{
	return text_equal(option, "-o") || text_equal(option, "-MF") ||
	       text_equal(option, "-MT") || text_equal(option, "-MQ");
}

static bool may_be_relative_path(const char *word)
{
	const char *path = text_after(word, "-I") ?: word;

	return text_starts(word, "-i")
	               ? !strstr(word, "/") || strstr(word, "./")
	               : *path != '/' && *path != '-';
}

/* Strings are interned, so we can hash their addresses. */
static struct compile_key key_of(const struct process *process)
{
	struct compile_key key = { (uintptr_t)process->exe, NULL };
	bool compiles = false, uses_cwd = false;

	for (const char *const *word = process->args + 1; *word; word++) {
		/* Standard input may differ from one time to the next. */
		if (text_equal(*word, "-"))
			return (struct compile_key){ 0 };
		if (names_output(*word) && word[1]) {
			if (text_equal(*word++, "-o"))
				key.output = *word;
			continue;
		}
		compiles |= text_equal(*word, "-c");
		uses_cwd |= may_be_relative_path(*word);
		key.hash = hash_combine(key.hash, (uintptr_t)*word);
	}
	if (uses_cwd)
		key.hash = hash_combine(key.hash, (uintptr_t)process->cwd);
	return compiles ? key : (struct compile_key){ 0 };
}

static bool is_compiler(const struct process *process)
{
	return process &&
	       (process->role == ROLE_DRIVER || process->role == ROLE_COMPILE);
}

static bool is_compile_command(const struct run *run,
                               const struct process *process)
{
	return is_compiler(process) && process->unit && process->args[0] &&
	       !process->forked && !process->truncated &&
	       !is_compiler(run_process(run, process->parent));
}

static const char *const fixes[LANGUAGE_COUNT] = {
	[LANGUAGE_OTHER] = "Compile each source once, and link that object "
			   "into every program that needs it.",
	[LANGUAGE_MAKE] = "Keep one object for each source, and list it among "
			  "the prerequisites of every program that needs it.",
	[LANGUAGE_CMAKE] =
		"Move the shared sources to `add_library(NAME OBJECT "
		"...)`, and link each target to NAME.",
};

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	struct map firsts = { 0 };
	struct cuts cuts = { 0 };
	int64_t repeats = 0;
	uint32_t longest = NONE;

	/* Separate builds are bound to compile the same sources. */
	if (run->unrelated)
		return;
	FOR_EACH (process, &run->processes) {
		if (!is_compile_command(run, process))
			continue;

		uint32_t id = process_id(run, process);
		struct compile_key key = key_of(process);
		if (!key.output)
			continue;

		/* If it writes the same object again, the source may be new. */
		const struct process *first =
			run_process(run, map_get_or_put(&firsts, key.hash, id));
		if (first == process || (first->cwd == process->cwd &&
		                         key_of(first).output == key.output))
			continue;
		cut_subtree(&cuts, analysis, id);
		repeats++;
		if (longest == NONE ||
		    finder->subtree_ns[id] > finder->subtree_ns[longest])
			longest = id;
	}
	map_release(&firsts);
	if (repeats == 0)
		return;

	struct finding finding =
		new_finding(finder, saving_of_cuts(finder, analysis, &cuts));
	finding.saving_ns = finding.stake_ns;
	finding.process = longest;
	finding.subject =
		quote_name(finder, run_process(run, longest)->unit, longest);
	finding.evidence =
		repeats == 1
			? SENTENCE(finder,
	                           "%s was compiled twice with the same "
	                           "options, and the repeat took %s.",
	                           finding.subject,
	                           human_time(cuts.wall_ns).text)
			: SENTENCE(finder,
	                           "%s compiles, led by %s, repeated another "
	                           "with the same source and options, and took "
	                           "%s in all.",
	                           human_count(repeats).text, finding.subject,
	                           human_time(cuts.wall_ns).text);
	finding.fix = fixes[language_around(analysis, longest)]
	                      ?: fixes[LANGUAGE_OTHER];
	add_finding(finder, finding);
}

const struct rule rule_compiled_twice = {
	.kind = "compiled-twice",
	.find = find,
	.safe_to_share = true,
};
