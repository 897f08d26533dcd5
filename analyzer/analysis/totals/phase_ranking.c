#include "analysis/totals/phase_ranking.h"

#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "model/nesting.h"

/* Returns the `top` groups with the most wall time, longest first. */
static struct heap find_longest(const struct run *run, const uint32_t *groups,
                                const bool *inside, size_t top)
{
	int64_t *totals = ALLOCATE(int64_t, run->phases.count);
	struct heap longest = { 0 };

	for (uint32_t id = 0; id < run->phases.count; id++) {
		uint32_t group = groups[id];
		if (group != NONE && !inside[id])
			totals[group] = measure_add(
				totals[group], run->phases.items[id].wall_ns);
	}
	for (uint32_t id = 0; id < run->phases.count; id++) {
		if (groups[id] == id)
			top_push(&longest, top, totals[id], id);
	}
	top_sort(&longest);
	free(totals);
	return longest;
}

struct phase_totals phase_ranking(const struct run *run, phase_grouper *group,
                                  const void *context, size_t top,
                                  size_t *count)
{
	const struct phase *phases = run->phases.items;
	/* By phase: the id of its group's first phase, or NONE. */
	uint32_t *groups = ALLOCATE(uint32_t, run->phases.count);
	struct phase_totals totals = { 0 };
	struct map firsts = { 0 };

	for (uint32_t id = 0; id < run->phases.count; id++) {
		const char *name = group(&phases[id], context);
		groups[id] = name ? map_get_or_put(&firsts, (uintptr_t)name, id)
		                  : NONE;
	}
	*count = firsts.count;
	map_release(&firsts);
	if (*count == 0) {
		free(groups);
		return totals;
	}

	bool *inside = phases_inside_own_group(run, groups, run->phases.count);
	struct heap longest = find_longest(run, groups, inside, top);
	uint32_t *ranks = ALLOCATE(uint32_t, run->phases.count);

	FOR_EACH (item, &longest) {
		VECTOR_PUSH(&totals.rows, blank_phase_total)->name =
			group(&phases[item->index], context);
		ranks[item->index] = (uint32_t)totals.rows.count; /* from 1 */
	}
	for (uint32_t id = 0; id < run->phases.count; id++) {
		uint32_t rank = groups[id] == NONE ? 0 : ranks[groups[id]];
		if (rank > 0)
			phase_total_add(&totals.rows.items[rank - 1],
			                &phases[id], inside[id]);
	}
	VECTOR_RELEASE(&longest);
	free(ranks);
	free(inside);
	free(groups);
	return totals;
}
