/* A command ran many times, with the same arguments in the same directory. */

#include "analysis/findings/build_system.h"
#include "analysis/findings/saving.h"
#include "base/hash.h"

enum {
	MIN_RUNS = 5,
};

struct repeat {
	uint32_t process; /* its first run */
	uint32_t runs;
	int64_t total_ns;
};

/* A configure check runs the same command on a file that differs each time. */
static bool is_configure_check(const struct process *process)
{
	for (const char *const *word = process->args; *word; word++) {
		if (strstr(*word, "conftest"))
			return true;
	}
	return false;
}

/* A fork, a driver's child or a child just like its parent is no new run. */
static bool is_new_run(const struct run *run, const struct process *process)
{
	const struct process *parent = run_process(run, process->parent);

	return !process->forked && !process->truncated && process->args[0] &&
	       process->role != ROLE_BUILD &&
	       !(parent && parent->role == ROLE_DRIVER) &&
	       !(parent && parent->tool == process->tool && parent->args[0] &&
	         parent->args[1] == process->args[1]);
}

/* Strings are interned, so we can hash their addresses. */
static uint64_t command_key(const struct process *process)
{
	uint64_t key = (uintptr_t)process->cwd;

	for (const char *const *word = process->args; *word; word++)
		key = key * 0x9e3779b97f4a7c15 + (key >> 29) + (uintptr_t)*word;
	return hash_combine(0, key);
}

/* Returns no runs if no command ran often enough. */
static struct repeat costliest_repeat(const struct finder *finder)
{
	const struct run *run = finder->run;
	VECTOR(struct repeat) repeats = { 0 };
	struct map by_command = { 0 };
	struct repeat best = { 0 };

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (!is_new_run(run, process))
			continue;

		uint32_t index =
			map_get_or_put(&by_command, command_key(process),
		                       (uint32_t)repeats.count);
		if (index >= repeats.count)
			VECTOR_PUSH(&repeats, (struct repeat){ .process = id });

		struct repeat *repeat = &repeats.items[index];
		repeat->runs++;
		repeat->total_ns =
			measure_add(repeat->total_ns, finder->subtree_ns[id]);
	}
	FOR_EACH (repeat, &repeats) {
		if (repeat->runs >= MIN_RUNS &&
		    repeat->total_ns > best.total_ns &&
		    !is_configure_check(run_process(run, repeat->process)))
			best = *repeat;
	}
	VECTOR_RELEASE(&repeats);
	map_release(&by_command);
	return best;
}

static void price(struct finder *finder, const struct analysis *analysis,
                  struct finding *finding, uint32_t first)
{
	const struct run *run = analysis->run;
	uint64_t key = command_key(run_process(run, first));
	struct cuts cuts = { 0 };

	for (uint32_t id = first + 1; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (is_new_run(run, process) && command_key(process) == key)
			cut_subtree(&cuts, analysis, id);
	}

	int64_t saving_ns = saving_of_cuts(finder, analysis, &cuts);
	/* make starts no job during a $(shell), which the simulator ignores. */
	if (language_around(analysis, first) == LANGUAGE_MAKE &&
	    recorded_jobs(&analysis->graph) > 1)
		finding->max_saving_ns =
			MIN(cuts.wall_ns, analysis->times.busy_ns);
	else
		finding->saving_ns = saving_ns;
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	struct repeat repeat = costliest_repeat(finder);

	/* Separate builds are bound to run the same commands. */
	if (repeat.runs == 0 || analysis->run->unrelated)
		return;

	/* The build needed one of the runs. */
	struct finding finding = new_finding(
		finder, repeat.total_ns - repeat.total_ns / repeat.runs);
	if (finding.stake_ns < finder->min_stake_ns)
		return;
	price(finder, analysis, &finding, repeat.process);
	finding.process = repeat.process;
	finding.subject = quote_name(
		finder, run_process(analysis->run, repeat.process)->tool,
		repeat.process);
	finding.evidence = SENTENCE(finder,
	                            "The same command, `%s`, ran %s times, and "
	                            "the repeats took %s.",
	                            quote_command(finder, repeat.process),
	                            human_count(repeat.runs).text,
	                            time_and_share(finder, finding.stake_ns));
	finding.fix = language_around(analysis, repeat.process) == LANGUAGE_MAKE
	                      ? "Run it once. If it is in `X = $(shell ...)`, "
	                        "change the `=` to `:=`."
	                      : "Run it once, and keep its result in a file or "
	                        "a variable.";
	add_finding(finder, finding);
}

const struct rule rule_repeated_command = {
	.kind = "repeated-command",
	.find = find,
	.safe_to_share = true,
};
