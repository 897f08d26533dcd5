#include "model/walk.h"

#include "base/memory.h"
#include "base/sort.h"

static bool starts_ascend(const struct run *run)
{
	const struct process *processes = run->processes.items;

	for (size_t id = 1; id < run->processes.count; id++) {
		if (processes[id].start_ns < processes[id - 1].start_ns)
			return false;
	}
	return true;
}

struct start_order start_order_of(const struct run *run)
{
	size_t count = run->processes.count;

	if (starts_ascend(run))
		return (struct start_order){ NULL };

	struct keyed *sorted = ALLOCATE(struct keyed, count);
	for (uint32_t id = 0; id < count; id++)
		sorted[id] =
			(struct keyed){ run->processes.items[id].start_ns, id };
	sort_by_key(sorted, count);
	return (struct start_order){ sorted };
}

uint32_t start_order_at(struct start_order order, uint32_t rank)
{
	return order.sorted ? order.sorted[rank].index : rank;
}

const struct process *walk_below(const struct run *run,
                                 const struct process *top,
                                 const struct process *at)
{
	if (at->first_child != NONE)
		return run_process(run, at->first_child);
	while (at != top && at->next_sibling == NONE)
		at = run_process(run, at->parent);
	return at == top ? NULL : run_process(run, at->next_sibling);
}
