#include "model/short_phases.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "model/nesting.h"

struct phase_sums {
	VECTOR(struct phase) list;
	struct map ids;
};

static void add_to_sum(struct phase_sums *sums, const struct phase *phase)
{
	uint64_t key = hash_combine(
		hash_combine((uintptr_t)phase->name, (uintptr_t)phase->unit),
		(uint64_t)phase->thread << 1 | phase->recursive);
	uint32_t fresh = (uint32_t)sums->list.count;
	uint32_t id = map_get_or_put(&sums->ids, key, fresh);

	if (id == fresh) {
		struct phase *sum = VECTOR_PUSH(&sums->list, *phase);
		sum->args = no_strings;
		sum->detail = &blank_phase_detail;
		sum->start_ns = UNKNOWN;
		sum->parent = NONE;
		sum->summed_ns = 0;
		sum->summed = true;
		return;
	}

	struct phase *sum = &sums->list.items[id];
	sum->count += phase->count;
	sum->wall_ns = measure_add(sum->wall_ns, phase->wall_ns);
	sum->self_ns = measure_add(sum->self_ns, phase->self_ns);
	sum->gc_ns = measure_add(sum->gc_ns, phase->gc_ns);
}

static bool is_plain_sum(const struct phase *phase)
{
	return phase->summed && phase->parent == NONE &&
	       phase->detail == &blank_phase_detail;
}

/* An outermost phase stays, since it tells how long its thread worked. */
static bool is_short(const struct phase *phase, int64_t below_ns)
{
	return phase_is_timed(phase) && phase->wall_ns < below_ns &&
	       phase->parent != NONE;
}

static int64_t shortest_kept_ns(const struct run *run, double kept_share)
{
	size_t count = run->phases.count;
	size_t dropped = count - (size_t)(kept_share * (double)count);
	struct keyed *order = ALLOCATE(struct keyed, count);

	for (size_t id = 0; id < count; id++)
		order[id].key = run->phases.items[id].wall_ns;
	sort_by_key(order, count);

	/* Phases of equal length go together, so that a parent never goes
	 * first. */
	int64_t shortest_ns =
		dropped > 0 ? measure_add(order[dropped - 1].key, 1) : 0;
	free(order);
	return shortest_ns;
}

void phases_sum_short(struct run *run, double kept_share)
{
	int64_t below_ns = shortest_kept_ns(run, kept_share);
	struct phase *phases = run->phases.items;
	uint32_t *new_ids = ALLOCATE(uint32_t, run->phases.count), kept = 0;
	bool *summed = ALLOCATE(bool, run->phases.count);
	struct phase_sums sums = { 0 };

	for (size_t id = 0; id < run->phases.count; id++) {
		/* A reader's sum joins ours, or there would be two of each. */
		summed[id] = is_short(&phases[id], below_ns) ||
		             is_plain_sum(&phases[id]);
		new_ids[id] = summed[id] ? NONE : kept++;
	}
	definitions_add_phases(&run->definitions, &run->strings, run, summed);
	for (size_t id = 0; id < run->phases.count; id++) {
		if (!summed[id])
			continue;
		add_to_sum(&sums, &phases[id]);
		if (phases[id].parent != NONE && !summed[phases[id].parent])
			phases[phases[id].parent].summed_ns +=
				phases[id].wall_ns;
	}
	for (size_t id = 0; id < run->phases.count; id++) {
		if (phases[id].parent != NONE)
			phases[id].parent = new_ids[phases[id].parent];
		if (!summed[id])
			phases[new_ids[id]] = phases[id];
	}
	run->phases.count = kept;
	FOR_EACH (sum, &sums.list)
		VECTOR_PUSH(&run->phases, *sum);

	VECTOR_RELEASE(&sums.list);
	map_release(&sums.ids);
	free(summed);
	free(new_ids);
}
