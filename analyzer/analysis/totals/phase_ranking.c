#include "analysis/totals/phase_ranking.h"

#include "base/heap.h"
#include "base/map.h"
#include "base/memory.h"
#include "model/nesting.h"

/* A group goes by the id of its first phase. */
struct ranking {
	const struct run *run;
	phase_grouper *group;
	const void *context;

	uint32_t *groups; /* of each phase, or NONE */
	bool *inside;     /* each phase, in another of its group */
	size_t count;
};

static void find_groups(struct ranking *ranking)
{
	const struct run *run = ranking->run;
	struct map firsts = { 0 };

	ranking->groups = ALLOCATE(uint32_t, run->phases.count);
	for (uint32_t id = 0; id < run->phases.count; id++) {
		const char *name = ranking->group(&run->phases.items[id],
		                                  ranking->context);
		ranking->groups[id] =
			name ? map_get_or_put(&firsts, (uintptr_t)name, id)
			     : NONE;
	}
	ranking->count = firsts.count;
	map_release(&firsts);
}

/* Of groups with equal times, the heap keeps the earliest. */
static struct heap find_longest(const struct ranking *ranking, size_t top)
{
	const struct run *run = ranking->run;
	int64_t *totals = ALLOCATE(int64_t, run->phases.count);
	struct heap longest = { 0 };

	for (uint32_t id = 0; id < run->phases.count; id++) {
		uint32_t group = ranking->groups[id];
		if (group != NONE && !ranking->inside[id])
			totals[group] = measure_add(
				totals[group], run->phases.items[id].wall_ns);
	}
	for (uint32_t id = 0; id < run->phases.count; id++) {
		if (ranking->groups[id] != id ||
		    (longest.count == top &&
		     !heap_due(&longest, totals[id] - 1)))
			continue;
		heap_push(&longest, totals[id], ~id);
		if (longest.count > top)
			heap_pop(&longest);
	}
	free(totals);
	return longest;
}

static struct phase_totals make_rows(const struct ranking *ranking,
                                     struct heap *longest)
{
	const struct phase *phases = ranking->run->phases.items;
	uint32_t *places = ALLOCATE(uint32_t, ranking->run->phases.count);
	struct phase_totals totals = { 0 };

	VECTOR_RESERVE(&totals.rows, longest->count);
	totals.rows.count = longest->count;
	for (size_t place = longest->count; place > 0; place--) {
		uint32_t group = ~heap_pop(longest).index;
		struct phase_total *row = &totals.rows.items[place - 1];

		places[group] = (uint32_t)place;
		*row = blank_phase_total;
		row->name = ranking->group(&phases[group], ranking->context);
	}
	for (uint32_t id = 0; id < ranking->run->phases.count; id++) {
		uint32_t group = ranking->groups[id];
		if (group != NONE && places[group] > 0)
			phase_total_add(&totals.rows.items[places[group] - 1],
			                &phases[id], ranking->inside[id]);
	}
	free(places);
	return totals;
}

struct phase_totals phase_ranking(const struct run *run, phase_grouper *group,
                                  const void *context, size_t top,
                                  size_t *count)
{
	struct ranking ranking = { .run = run,
		                   .group = group,
		                   .context = context };
	struct phase_totals totals = { 0 };

	find_groups(&ranking);
	*count = ranking.count;
	if (ranking.count > 0) {
		ranking.inside = phases_inside_own_group(run, ranking.groups,
		                                         run->phases.count);

		struct heap longest = find_longest(&ranking, top);
		totals = make_rows(&ranking, &longest);
		VECTOR_RELEASE(&longest);
		free(ranking.inside);
	}
	free(ranking.groups);
	return totals;
}
