#include "analysis/totals/phase_ranking.h"

#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "model/nesting.h"

/* A group's id is the id of its first phase. */
struct phase_groups {
	const struct run *run;
	phase_grouper *group;
	const void *context;

	uint32_t *of; /* by phase: its group, or NONE */
	bool *inside; /* by phase: it lies in another phase of its group */
	size_t count;
};

static void find_groups(struct phase_groups *groups)
{
	const struct run *run = groups->run;
	struct map firsts = { 0 };

	groups->of = ALLOCATE(uint32_t, run->phases.count);
	for (uint32_t id = 0; id < run->phases.count; id++) {
		const char *name =
			groups->group(&run->phases.items[id], groups->context);
		groups->of[id] =
			name ? map_get_or_put(&firsts, (uintptr_t)name, id)
			     : NONE;
	}
	groups->count = firsts.count;
	map_release(&firsts);
}

/* Returns the `top` groups with the most wall time, longest first. */
static struct heap find_longest(const struct phase_groups *groups, size_t top)
{
	const struct run *run = groups->run;
	int64_t *totals = ALLOCATE(int64_t, run->phases.count);
	struct heap longest = { 0 };

	for (uint32_t id = 0; id < run->phases.count; id++) {
		uint32_t group = groups->of[id];
		if (group != NONE && !groups->inside[id])
			totals[group] = measure_add(
				totals[group], run->phases.items[id].wall_ns);
	}
	for (uint32_t id = 0; id < run->phases.count; id++) {
		if (groups->of[id] == id)
			top_push(&longest, top, totals[id], id);
	}
	top_sort(&longest);
	free(totals);
	return longest;
}

static struct phase_totals make_rows(const struct phase_groups *groups,
                                     const struct heap *longest)
{
	const struct phase *phases = groups->run->phases.items;
	uint32_t *ranks = ALLOCATE(uint32_t, groups->run->phases.count);
	struct phase_totals totals = { 0 };

	FOR_EACH (item, longest) {
		VECTOR_PUSH(&totals.rows, blank_phase_total)->name =
			groups->group(&phases[item->index], groups->context);
		ranks[item->index] = (uint32_t)totals.rows.count; /* from 1 */
	}
	for (uint32_t id = 0; id < groups->run->phases.count; id++) {
		uint32_t group = groups->of[id];
		if (group != NONE && ranks[group] > 0)
			phase_total_add(&totals.rows.items[ranks[group] - 1],
			                &phases[id], groups->inside[id]);
	}
	free(ranks);
	return totals;
}

struct phase_totals phase_ranking(const struct run *run, phase_grouper *group,
                                  const void *context, size_t top,
                                  size_t *count)
{
	struct phase_groups groups = { .run = run,
		                       .group = group,
		                       .context = context };
	struct phase_totals totals = { 0 };

	find_groups(&groups);
	*count = groups.count;
	if (groups.count > 0) {
		groups.inside = phases_inside_own_group(run, groups.of,
		                                        run->phases.count);

		struct heap longest = find_longest(&groups, top);
		totals = make_rows(&groups, &longest);
		VECTOR_RELEASE(&longest);
		free(groups.inside);
	}
	free(groups.of);
	return totals;
}
