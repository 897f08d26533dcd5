#include "analysis/totals/failures.h"

#include "model/chain.h"

#include <signal.h>

/* Returns the final image of the child that failed last, or NULL. */
static const struct process *failed_child(const struct run *run,
                                          const struct process *process)
{
	const struct process *last = NULL;

	FOR_EACH_CHILD (child, run, process) {
		const struct process *tail = chain_tail(run, child);

		if (process_failed(tail) && tail->role != ROLE_PROBE &&
		    (!last || tail->end_ns >= last->end_ns))
			last = tail;
	}
	return last;
}

/* Only toolchain programs must succeed: `test` and `grep` fail routinely. */
static bool must_succeed(const struct process *process)
{
	if (process->role == ROLE_DRIVER || is_toolchain_role(process->role))
		return !process->forked;
	return process->signal != 0 && process->signal != SIGPIPE &&
	       process->role != ROLE_PROBE;
}

/* If a root failed, follows its failed children down and lists the deepest. */
static void blame_descendant(struct failures *failures, const struct run *run,
                             const struct process *root)
{
	const struct process *tail = chain_tail(run, root);
	const struct process *culprit = NULL;

	if (!process_failed(tail))
		return;
	while ((tail = failed_child(run, tail)))
		culprit = tail;
	if (culprit)
		VECTOR_PUSH(&failures->list, process_id(run, culprit));
}

struct failures failures_of(const struct run *run)
{
	struct failures failures = { 0 };

	FOR_EACH (process, &run->processes) {
		if (process_failed(process) && must_succeed(process) &&
		    !failed_child(run, process))
			VECTOR_PUSH(&failures.list, process_id(run, process));
	}
	if (failures.list.count > 0)
		return failures;

	FOR_EACH (process, &run->processes) {
		if (process->parent == NONE)
			blame_descendant(&failures, run, process);
	}
	return failures;
}
