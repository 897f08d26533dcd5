#include "analysis/graph/step_name.h"

#include "model/classify/process_name.h"
#include "model/walk.h"

/* A driver's unit may be one source of many, so a worker's is preferred. */
static const struct process *longest_with_unit(const struct run *run,
                                               const struct process *head)
{
	const struct process *best = NULL;
	int64_t best_ns = -1;

	for (const struct process *process = head; process;
	     process = walk_below(run, head, process)) {
		bool delegates = process->role == ROLE_DRIVER ||
		                 process->role == ROLE_CACHE;
		int64_t ns = delegates ? 0 : process_wall_ns(process);

		if (process->unit && process->role != ROLE_SHELL &&
		    process->role != ROLE_PROBE && ns > best_ns) {
			best = process;
			best_ns = ns;
		}
	}
	return best;
}

/* A subshell has its parent's whole script, so we go by what it ran. */
static void add_subshell_name(struct buffer *text, const struct run *run,
                              const struct process *shell)
{
	const struct process *longest = NULL;

	for (const struct process *process = shell; process;
	     process = walk_below(run, shell, process)) {
		if (!process->forked &&
		    (!longest ||
		     process_wall_ns(process) > process_wall_ns(longest)))
			longest = process;
	}
	if (longest)
		add_short_command(text, longest);
	else
		buffer_format(text, "%s (subshell)", shell->tool);
}

struct step_name step_name_of(const struct run *run, const struct node *step,
                              struct file_refs *scratch)
{
	const struct process *head = run_process(run, step->main_line);
	const struct process *command = step_command(run, step);
	const struct process *worker =
		head->first_child == NONE ? NULL : longest_with_unit(run, head);
	const char *target = node_target_name(run, step);

	/* A script that spends under a quarter compiling keeps its name. */
	if (!worker || 4 * process_wall_ns(worker) < process_wall_ns(command))
		worker = command;
	if (target && !(worker->unit && is_toolchain_role(worker->role)))
		return (struct step_name){ target, worker->role };
	if (worker->unit)
		return (struct step_name){ worker->unit, worker->role };
	if (head->first_child == NONE && (!head->argv[0] || !head->argv[1]))
		return (struct step_name){ head->tool, head->role };

	file_refs_clear(scratch);
	if (command->forked && command->role == ROLE_SHELL)
		add_subshell_name(&scratch->product, run, command);
	else if (command->role != ROLE_PROBE && !is_generator(command))
		file_refs_add_step(scratch, run, head);
	if (scratch->product.size == 0)
		add_process_command(&scratch->product, command);
	return (struct step_name){ buffer_text(&scratch->product),
		                   command->role };
}
