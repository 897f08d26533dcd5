#include "analysis/explanation.h"

#include <signal.h>

static void find_killed(struct explanation *explanation, const struct run *run)
{
	const struct process *first = NULL;

	FOR_EACH (process, &run->processes) {
		if (process->signal != SIGKILL)
			continue;
		explanation->killed_count++;
		if (!first || process->end_ns < first->end_ns)
			first = process;
	}
	explanation->killed = first ? process_id(run, first) : NONE;
	if (first)
		explanation->at_kill = holders_before(run, first->end_ns);
}

struct explanation explanation_of(const struct run *run,
                                  const struct times *times,
                                  const struct links *links,
                                  const struct hints *hints)
{
	struct step_graph graph = step_graph_of(run, hints);
	struct explanation explanation = {
		.steps = graph.steps,
		.path = critical_path_of(run, &graph),
	};

	explanation.findings = findings_of(&(struct evidence){
		run, times, links, &graph, &explanation.path });
	step_graph_release(&graph);

	explanation.memory = memory_use_of(run);
	explanation.alone_ns = time_alone(run, times);
	find_killed(&explanation, run);
	return explanation;
}

void explanation_release(struct explanation *explanation)
{
	critical_path_release(&explanation->path);
	memory_use_release(&explanation->memory);
	VECTOR_RELEASE(&explanation->at_kill.list);
}
