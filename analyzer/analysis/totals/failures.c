/*
 * Many processes fail in a healthy build: feature tests, `grep`, `-rm`. So we
 * start at a root that failed, and ask of each failed process which of its
 * children made it fail. A process that has no such child is a failure.
 */

#include "analysis/totals/failures.h"

#include "base/text.h"
#include "model/chain.h"
#include "model/classify/schedulers.h"
#include "model/classify/tools.h"

#include <signal.h>

enum {
	/* A shell's status for a command that a signal killed, less the signal.
	 */
	SIGNAL_STATUS = 128,
};

/* The last image of a process that failed. */
struct suspect {
	const struct process *process;
	bool keeps_going; /* under `make -k`, which sub-makes inherit */
};

struct search {
	const struct run *run;
	VECTOR(struct suspect) suspects;
	struct map jobs; /* by process: its index in the run's jobs */
};

static int shell_status(const struct process *process)
{
	return process->signal ? SIGNAL_STATUS + process->signal
	                       : process->exit_code;
}

static bool was_interrupted(const struct process *process)
{
	int signal = shell_status(process) - SIGNAL_STATUS;

	return signal == SIGINT || signal == SIGTERM || signal == SIGHUP;
}

/* The child's last image, if it failed and its parent could have known. */
static const struct process *failed_image(const struct run *run,
                                          const struct process *child)
{
	const struct process *last = chain_tail(run, child);

	return process_failed(last) && !last->orphan ? last : NULL;
}

static void suspect(struct search *search, struct suspect parent,
                    const struct process *process)
{
	VECTOR_PUSH(&search->suspects,
	            (struct suspect){ process, parent.keeps_going });
}

/* For drivers and most build tools, which tolerate only failed probes. */
static void suspect_all(struct search *search, struct suspect parent)
{
	const struct known_tool *tool = tool_of(parent.process);
	bool probes = tool->scheduler && tool->scheduler->crates;

	FOR_EACH_CHILD (child, search->run, parent.process) {
		const struct process *failed = failed_image(search->run, child);

		if (!failed || (failed->role == ROLE_PROBE && probes))
			continue;
		/* cgo learns about C names from the errors of a C compiler. */
		if (!(tool->flags & TOOL_BYPASSES_LIBC) ||
		    (failed->role != ROLE_PROBE && failed->role != ROLE_DRIVER))
			suspect(search, parent, failed);
	}
}

static bool mentions(const struct process *process, const char *text)
{
	for (const char *const *arg = process->args; *arg; arg++) {
		if (strstr(*arg, text))
			return true;
	}
	return false;
}

/* What make itself said about a child, or NULL. */
static const struct job *job_of(const struct search *search,
                                const struct process *child)
{
	uint32_t index = map_get(&search->jobs, process_id(search->run, child));

	return index == NONE ? NULL : &search->run->jobs.items[index];
}

/*
 * make goes on after a failed $(shell), `-command` or optional include. If we
 * could not read which it was, we guess. Without -k, make starts nothing after
 * a real failure. With -k we go by the idioms of a feature test.
 */
static bool make_went_on(const struct search *search, struct suspect make,
                         const struct process *child, int64_t last_start_ns)
{
	const struct process *failed = chain_tail(search->run, child);
	const struct job *job = job_of(search, child);

	if (job && (job->target == NONE || job->may_fail))
		return true;
	if (job && !job->prepares)
		return false;
	if (job || !make.keeps_going)
		return failed->end_ns <= last_start_ns;
	return failed->role == ROLE_PROBE || mentions(child, "&& echo") ||
	       mentions(child, "2>/dev/null");
}

static void suspect_recipes(struct search *search, struct suspect make)
{
	const struct run *run = search->run;
	size_t before = search->suspects.count;
	const struct process *overlapped = NULL;
	int64_t last_start_ns = 0, busy_until_ns = 0;

	if (make_has_flag(make.process, 'i', "--ignore-errors"))
		return;
	make.keeps_going |= make_has_flag(make.process, 'k', "--keep-going");
	FOR_EACH_CHILD (job, run, make.process)
		last_start_ns = job->start_ns;
	FOR_EACH_CHILD (job, run, make.process) {
		const struct process *failed = failed_image(run, job);
		const struct process *next =
			run_process(run, job->next_sibling);

		if (failed && !make_went_on(search, make, job, last_start_ns))
			suspect(search, make, failed);
		else if (failed && !job_of(search, job) &&
		         (job->start_ns < busy_until_ns ||
		          (next && next->start_ns < failed->end_ns)))
			overlapped = failed;
		busy_until_ns =
			MAX(busy_until_ns, chain_tail(run, job)->end_ns);
	}
	/* With -j, the recipes that are running go on to their next lines. */
	if (search->suspects.count == before && overlapped)
		suspect(search, make, overlapped);
}

/* Whether `sh -c` has the command in front of `|| true` or the like. */
static bool script_ignores(const struct process *shell,
                           const struct process *command)
{
	static const char *const idioms[] = { "|| true", "||true",
		                              "|| :", "||:" };
	const char *script =
		shell->args[0] && shell->args[1] ? shell->args[2] : NULL;
	const char *name = command->argv[0], *last = NULL;

	if (!script || !name || !*name)
		return false;
	for (const char *at = script; (at = strstr(at, name)); at++) {
		if (at == script || strchr(" \t\n;&|(", at[-1]))
			last = at;
	}
	for (size_t i = 0; last && i < COUNT_OF(idioms); i++) {
		if (memmem(last, strcspn(last, ";\n"), idioms[i],
		           strlen(idioms[i])))
			return true;
	}
	return false;
}

/* Whether it is `rm`, `cat` or the like, which a script runs on its way out. */
static bool tidies_up(const struct process *process)
{
	return process->forked ? process->first_child == NONE
	                       : tool_of(process)->flags & TOOL_UTILITY;
}

/* How well a child's failure explains its parent's. 0 is not at all. */
static int plausibility(const struct process *parent,
                        const struct process *child, bool is_last)
{
	bool same = shell_status(parent) == shell_status(child);
	/* It was stopped because of something else, or lost its reader. */
	bool stopped = was_interrupted(child) || child->signal == SIGKILL ||
	               shell_status(child) == SIGNAL_STATUS + SIGPIPE;

	if (child->role == ROLE_PROBE ||
	    (parent->role == ROLE_SHELL && script_ignores(parent, child)))
		return 0;
	/* `test` and `grep` answer questions with their status. */
	if (tidies_up(child) && !child->signal && !(same && is_last))
		return 0;
	/* configure reports errors itself, but `cmake --build` passes one on.
	 */
	if (is_generator(parent) && !is_last && child->role != ROLE_BUILD)
		return 0;
	if (same)
		return 3;
	/* A script passes a status on or says `exit 1`. Others are its own. */
	if (parent->signal ||
	    (parent->role == ROLE_SHELL && parent->exit_code != 1))
		return 0;
	return !stopped ? 2 : child->signal != SIGPIPE;
}

static bool runs_build_tool(const struct run *run,
                            const struct process *process)
{
	const struct process *child = run_process(run, process->first_child);

	if (process->forked && child)
		process = chain_tail(run, child);
	return scheduler_of(process) != NULL;
}

/* A script or an unknown program starts no more work after a fatal error. */
static void suspect_last(struct search *search, struct suspect parent)
{
	const struct run *run = search->run;
	const struct process *best = NULL;
	int64_t last_start_ns = 0, last_work_ns = 0;
	size_t before = search->suspects.count;
	int best_score = 1;

	FOR_EACH_CHILD (child, run, parent.process) {
		last_start_ns = child->start_ns;
		if (!tidies_up(chain_tail(run, child)))
			last_work_ns = child->start_ns;
	}
	FOR_EACH_CHILD (child, run, parent.process) {
		const struct process *failed = failed_image(run, child);

		if (!failed)
			continue;
		/* Under -k, automake's loop visits every directory. */
		if (parent.keeps_going && runs_build_tool(run, failed) &&
		    !script_ignores(parent.process, child)) {
			suspect(search, parent, failed);
			continue;
		}
		if (failed->end_ns < last_work_ns)
			continue;

		int score = plausibility(parent.process, failed,
		                         failed->end_ns >= last_start_ns);
		if (score >= best_score) {
			best = failed;
			best_score = score;
		}
	}
	if (best && search->suspects.count == before)
		suspect(search, parent, best);
}

/* Adds the children that made it fail. Returns whether there are any. */
static bool suspect_children(struct search *search, struct suspect parent)
{
	const struct process *process = parent.process;
	const struct scheduler *scheduler = scheduler_of(process);
	size_t before = search->suspects.count;

	if (process->role == ROLE_PROBE)
		return false;
	if (process->signal || (!scheduler && process->role != ROLE_DRIVER))
		suspect_last(search, parent);
	else if (scheduler && scheduler->jobserver)
		suspect_recipes(search, parent);
	else
		suspect_all(search, parent);
	return search->suspects.count > before;
}

static void suspect_roots(struct search *search)
{
	FOR_EACH (root, &search->run->processes) {
		const struct process *last =
			root->parent == NONE ? chain_tail(search->run, root)
					     : NULL;

		if (last && process_failed(last) && !was_interrupted(last))
			suspect(search, (struct suspect){ 0 }, last);
	}
}

static int compare_ids(const void *left, const void *right)
{
	return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* ninja takes such a job's end for Ctrl-C, and exits with a status of its own.
 */
static bool is_interruption(const struct run *run,
                            const struct process *process)
{
	const struct process *parent =
		run_process(run, chain_head(run, process)->parent);

	return process->signal == SIGINT ||
	       (process->signal && was_interrupted(process) && parent &&
	        text_starts(parent->tool, "ninja"));
}

struct failures failures_of(const struct run *run)
{
	struct search search = { .run = run };
	struct failures failures = { 0 };

	if (run->exit_code != 0)
		suspect_roots(&search);
	for (uint32_t i = 0; search.suspects.count && i < run->jobs.count; i++)
		map_put(&search.jobs, run->jobs.items[i].process, i);
	for (size_t i = 0; i < search.suspects.count; i++) {
		struct suspect next = search.suspects.items[i];

		if (!suspect_children(&search, next) &&
		    !is_interruption(run, next.process))
			VECTOR_PUSH(&failures.list,
			            process_id(run, next.process));
	}
	VECTOR_RELEASE(&search.suspects);
	map_release(&search.jobs);
	VECTOR_SORT(&failures.list, compare_ids);
	return failures;
}

bool failures_include(const struct failures *failures, uint32_t process)
{
	return failures->list.count > 0 &&
	       bsearch(&process, failures->list.items, failures->list.count,
	               sizeof process, compare_ids);
}
