#include "analysis/graph/phase_steps.h"

#include "base/sort.h"

static void add_synthetic_process(struct run *run, uint32_t parent,
                                  const char *name, int64_t start_ns,
                                  int64_t end_ns)
{
	struct process *process = VECTOR_PUSH(&run->processes, blank_process);

	process->parent = parent;
	process->tool = process->unit = name;
	process->start_ns = start_ns;
	process->end_ns = end_ns;
}

void add_phases_as_steps(struct run *run)
{
	VECTOR(struct keyed) order = { 0 };
	int64_t end_ns = known_or(run->wall_ns, 0);

	for (uint32_t id = 0; id < run->phases.count; id++) {
		const struct phase *phase = &run->phases.items[id];

		if (phase->parent != NONE || !known(phase->start_ns) ||
		    !known(phase->wall_ns))
			continue;
		VECTOR_PUSH(&order, (struct keyed){ phase->start_ns, id });
		end_ns = MAX(end_ns, phase->start_ns + phase->wall_ns);
	}
	if (order.count == 0)
		return;

	sort_by_key(order.items, order.count);
	add_synthetic_process(run, NONE, "", MIN(order.items[0].key, 0),
	                      end_ns);
	FOR_EACH (next, &order) {
		const struct phase *phase = &run->phases.items[next->index];

		add_synthetic_process(run, 0, phase->name, phase->start_ns,
		                      phase->start_ns + phase->wall_ns);
	}
	run_link_processes(run);
	VECTOR_RELEASE(&order);
}
