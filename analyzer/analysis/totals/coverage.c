#include "analysis/totals/coverage.h"

#include "model/classify/command_line.h"

#include <math.h>

static const char *const remote_remarks[] = {
	[REMOTE_SERVER] =
		"hands work to a server outside the traced process tree",
	[REMOTE_MACHINES] =
		"sends compiles to servers outside the traced process tree",
	[REMOTE_CONTAINERS] =
		"runs its commands in containers, outside the traced tree",
};

#define IN_PROCESS "linked in-process, so that link counts as compile time"

static void add_blind_spot(struct coverage *coverage, const char *tool,
                           const char *remark, bool hides_links)
{
	VECTOR_PUSH(&coverage->blind_spots,
	            (struct blind_spot){ tool, remark });
	coverage->hides_links |= hides_links;
}

static bool spawned_linker(const struct run *run, const struct process *process)
{
	FOR_EACH_CHILD (child, run, process) {
		if (child->role == ROLE_LINK)
			return true;
	}
	return false;
}

static bool linked_in_process(const struct run *run,
                              const struct process *process,
                              struct command_line *line)
{
	if (process->role != ROLE_COMPILE || process->forked ||
	    process->exit_code > 0 || process->signal || process->unfinished)
		return false;
	command_line_read(line, process);
	return line->stage == STAGE_LINK && !spawned_linker(run, process);
}

static void find_links_within(struct coverage *coverage, const struct run *run,
                              const char *tool)
{
	struct command_line line = { 0 };

	FOR_EACH (process, &run->processes) {
		if (process->tool == tool &&
		    linked_in_process(run, process, &line)) {
			add_blind_spot(coverage, tool, IN_PROCESS, true);
			break;
		}
	}
	command_line_release(&line);
}

static void look_at_tool(struct coverage *coverage, const struct run *run,
                         const struct process *process)
{
	const struct known_tool *tool = tool_of(process);

	if (tool->remote != REMOTE_NONE)
		add_blind_spot(coverage, process->tool,
		               remote_remarks[tool->remote],
		               tool->flags & TOOL_LINKS_REMOTELY);
	if (tool->flags & TOOL_MAY_LINK)
		find_links_within(coverage, run, process->tool);
}

static void find_blind_spots(struct coverage *coverage, const struct run *run)
{
	struct map tools = { 0 };
	const char *latest = NULL;

	FOR_EACH (process, &run->processes) {
		uint32_t id = process_id(run, process);

		if (process->role == ROLE_PROBE || process->tool == latest)
			continue;
		latest = process->tool;
		if (map_get_or_put(&tools, (uintptr_t)latest, id) == id)
			look_at_tool(coverage, run, process);
	}
	map_release(&tools);
}

static void count_opaque(struct coverage *coverage, const struct run *run,
                         const struct process *process)
{
	struct opaque_tally *tally =
		&coverage->opaque_by_cause[process->opaque_cause <
	                                                   OPAQUE_CAUSE_COUNT
	                                           ? process->opaque_cause
	                                           : OPAQUE_UNKNOWN];

	if (tally->count++ == 0 ||
	    process_wall_ns(process) >
	            process_wall_ns(run_process(run, tally->longest)))
		tally->longest = process_id(run, process);
	coverage->opaque++;
}

/* Whether it may have started a linker unseen. */
static bool hides_children(const struct run *run, const struct process *process)
{
	if (process->opaque && process->opaque_cause == OPAQUE_ELSEWHERE)
		return true;
	return !run->launched &&
	       (process->role == ROLE_BUILD || process->role == ROLE_DRIVER) &&
	       (process->opaque ||
	        (tool_of(process)->flags & TOOL_BYPASSES_LIBC));
}

int64_t run_cpu_ns(const struct run *run)
{
	int64_t sum_ns = UNKNOWN;

	FOR_EACH (process, &run->processes)
		sum_ns = measure_add(sum_ns, process->cpu_ns);
	/* The kernel's total lacks the orphans that nobody reaped. */
	return MAX(run->cpu_ns, sum_ns);
}

struct coverage coverage_measure(const struct run *run)
{
	struct coverage coverage = {
		.processes = (int64_t)run->processes.count,
		.seen_cpu_ns = UNKNOWN,
		.total_cpu_ns = UNKNOWN,
	};

	FOR_EACH (process, &run->processes) {
		if (process->opaque)
			count_opaque(&coverage, run, process);
		coverage.unfinished += process->unfinished;
		coverage.unmeasured += !known(process->cpu_ns);
		coverage.seen_cpu_ns =
			measure_add(coverage.seen_cpu_ns, process->cpu_ns);
		coverage.hides_links |= hides_children(run, process);
	}
	if (known(run->cpu_ns))
		coverage.total_cpu_ns = run_cpu_ns(run);
	find_blind_spots(&coverage, run);
	return coverage;
}

double coverage_cpu_seen(const struct coverage *coverage)
{
	if (!known(coverage->total_cpu_ns) || coverage->processes == 0)
		return NAN;
	if (coverage->total_cpu_ns <= 0)
		return 1;
	return (double)MAX(coverage->seen_cpu_ns, 0) /
	       (double)coverage->total_cpu_ns;
}
