/* Joins the intervals before, in and after a phase that is absorbed. */

#include "analysis/aggregate/intervals.h"
#include "base/memory.h"

#include <string.h>

struct absorber {
	struct intervals *intervals;
	size_t count; /* of the first run's places */
	/* By interval: what the first run to have it followed, unjoined. */
	uint32_t *usual;

	/* Of the run at hand. */
	uint32_t *follows; /* by interval */
	int64_t *wholes;   /* by absorbed place, from its start to its end */
};

static bool mark_places(struct intervals *intervals)
{
	struct place *places = intervals->places.items;
	bool any = false;

	for (size_t id = 1; id < intervals->places.count; id++) {
		const struct place *parent = &places[places[id].parent];

		places[id].absorbed =
			parent->absorbed ||
			(parent->runs == intervals->lengths.count &&
		         places[id].runs < parent->runs &&
		         is_sifted(intervals, &places[id].traits));
		any |= places[id].absorbed;
	}
	return any;
}

static void measure_wholes(struct absorber *absorber, const int64_t *lengths)
{
	const struct place *places = absorber->intervals->places.items;
	int64_t *wholes = absorber->wholes;

	memset(wholes, 0, absorber->count * sizeof *wholes);
	for (size_t id = absorber->count; id-- > 0;) {
		const int64_t *own = &lengths[id * SIDE_COUNT];
		uint32_t parent = places[id].parent;

		if (!places[id].absorbed)
			continue;
		wholes[id] = measure_add(wholes[id], own[SIDE_REST]);
		wholes[parent] = measure_add(
			wholes[parent], measure_add(wholes[id], own[SIDE_GAP]));
	}
}

/* Extends an interval backwards. Returns the place that it then follows. */
static uint32_t join(const struct absorber *absorber, int64_t *lengths,
                     uint32_t interval)
{
	const struct place *places = absorber->intervals->places.items;
	uint32_t at = absorber->follows[interval];
	int64_t *length = &lengths[interval];

	while (at < absorber->count && places[at].absorbed && known(*length)) {
		uint32_t gap = at * SIDE_COUNT + SIDE_GAP;
		int64_t taken = measure_add(lengths[gap], absorber->wholes[at]);

		*length = known(lengths[gap]) ? measure_add(*length, taken)
		                              : UNKNOWN;
		at = absorber->follows[gap];
	}
	return at;
}

static void join_run(struct absorber *absorber, uint32_t run)
{
	struct intervals *intervals = absorber->intervals;
	int64_t *lengths = intervals->lengths.items[run];

	measure_wholes(absorber, lengths);
	for (uint32_t id = 0; id < intervals->first_count; id++) {
		if (intervals->places.items[id / SIDE_COUNT].absorbed ||
		    !known(lengths[id]))
			continue;

		uint32_t follows = join(absorber, lengths, id);
		if (!known(lengths[id]))
			continue;
		note_beginning(intervals, (struct detour){ id, follows, run });
	}
}

/* The detours are in order of their runs. */
static void join_runs(struct absorber *absorber)
{
	struct intervals *intervals = absorber->intervals;
	typeof(intervals->detours) detours = intervals->detours;
	size_t next = 0;

	memset(&intervals->detours, 0, sizeof intervals->detours);
	for (uint32_t run = 0; run < intervals->lengths.count; run++) {
		memcpy(absorber->follows, absorber->usual,
		       intervals->first_count * sizeof *absorber->usual);
		for (; next < detours.count && detours.items[next].run == run;
		     next++) {
			const struct detour *detour = &detours.items[next];

			if (detour->interval < intervals->first_count)
				absorber->follows[detour->interval] =
					detour->follows;
			else
				VECTOR_PUSH(&intervals->detours, *detour);
		}
		join_run(absorber, run);
	}
	VECTOR_RELEASE(&detours);
}

void intervals_absorb(struct intervals *intervals)
{
	size_t count = intervals->first_count;

	if (!mark_places(intervals))
		return;

	struct absorber absorber = {
		.intervals = intervals,
		.count = count / SIDE_COUNT,
		.usual = ALLOCATE(uint32_t, count),
		.follows = ALLOCATE(uint32_t, count),
		.wholes = ALLOCATE(int64_t, count / SIDE_COUNT),
	};
	for (size_t id = 0; id < count; id++) {
		struct place *place = &intervals->places.items[id / SIDE_COUNT];

		absorber.usual[id] = place->follows[id % SIDE_COUNT];
		place->has[id % SIDE_COUNT] = false;
	}
	join_runs(&absorber);
	intervals->absorbed = true;
	free(absorber.usual);
	free(absorber.follows);
	free(absorber.wholes);
}
