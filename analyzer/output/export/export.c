#include "output/export/export.h"

#include "base/memory.h"

uint32_t *export_parents(const struct export_job *job)
{
	const struct run *run = job->run;
	uint32_t *parents = ALLOCATE(uint32_t, run->processes.count);

	for (size_t id = 0; id < run->processes.count; id++) {
		uint32_t above = run->processes.items[id].parent;
		const struct process *parent = run_process(run, above);

		if (parent && !export_lists(job, process_wall_ns(parent)))
			above = parents[above];
		parents[id] = above;
	}
	return parents;
}

const char *host_of(const struct run *run, uint32_t id)
{
	const struct process *process = run_process(run, id);

	return process && process->host ? process->host : run->host;
}

bool cpu_is_measured(const struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (known(process->cpu_ns))
			return true;
	}
	return false;
}
