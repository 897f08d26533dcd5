/* Which intervals all runs share, and where each lies. */

#include "analysis/aggregate/intervals.h"
#include "base/memory.h"

/* True of NONE too: every run has the start of the item around. */
static bool is_shared(const struct intervals *intervals, uint32_t place)
{
	return place == NONE ||
	       intervals->places.items[place].runs == intervals->lengths.count;
}

static bool is_in_every_run(const struct intervals *intervals,
                            uint32_t interval)
{
	FOR_EACH (lengths, &intervals->lengths) {
		if (!known((*lengths)[interval]))
			return false;
	}
	return true;
}

static int compare_detours(const void *left, const void *right)
{
	const struct detour *a = left, *b = right;

	return a->interval != b->interval ? COMPARE(a->interval, b->interval)
	                                  : COMPARE(a->follows, b->follows);
}

/* The different beginnings that an interval had over the runs. */
struct beginnings {
	int64_t count;
	bool shared; /* each is the end of something that all runs have */
};

/* Advances `next` through the sorted detours. */
static struct beginnings beginnings_of(const struct intervals *intervals,
                                       uint32_t interval, size_t *next)
{
	const struct place *place =
		&intervals->places.items[interval / SIDE_COUNT];
	const struct detour *detours = intervals->detours.items;
	uint32_t follows = place->follows[interval % SIDE_COUNT];
	struct beginnings found = { 1, is_shared(intervals, follows) };

	for (; *next < intervals->detours.count &&
	       detours[*next].interval == interval;
	     ++*next) {
		found.count += detours[*next].follows != follows;
		follows = detours[*next].follows;
		found.shared &= is_shared(intervals, follows);
	}
	return found;
}

static void sort_intervals(struct matching *matching,
                           struct intervals *intervals)
{
	size_t next = 0;

	VECTOR_SORT(&intervals->detours, compare_detours);
	for (uint32_t id = 0; id < intervals->places.count * SIDE_COUNT; id++) {
		uint32_t place = id / SIDE_COUNT;
		if (!intervals->places.items[place].has[id % SIDE_COUNT])
			continue;

		struct beginnings found = beginnings_of(intervals, id, &next);
		if (!found.shared || !is_shared(intervals, place))
			matching->unmatched += found.count;
		else if (is_in_every_run(intervals, id))
			VECTOR_PUSH(&matching->matched, id);
		else /* A job that comes first on its thread has no gap. */
			matching->unmatched += id % SIDE_COUNT == SIDE_REST;
	}
}

static int compare_leftovers(const void *left, const void *right)
{
	const struct leftover *a = left, *b = right;

	return a->intervals != b->intervals
	               ? COMPARE(b->intervals, a->intervals)
	               : COMPARE(a->place, b->place);
}

static void find_leftovers(struct matching *matching,
                           const struct intervals *intervals)
{
	int64_t *below = ALLOCATE(int64_t, intervals->places.count);

	for (uint32_t id = (uint32_t)intervals->places.count; id-- > 0;) {
		const struct place *place = &intervals->places.items[id];
		if (is_shared(intervals, id) || place->absorbed)
			continue;

		below[id] += place->has[SIDE_GAP] + place->has[SIDE_REST];
		if (!is_shared(intervals, place->parent))
			below[place->parent] += below[id];
		else if (below[id] > 0)
			VECTOR_PUSH(&matching->leftovers,
			            (struct leftover){ id, below[id] });
	}
	free(below);
	VECTOR_SORT(&matching->leftovers, compare_leftovers);
}

struct matching intervals_match(struct intervals *intervals)
{
	struct matching matching = { 0 };

	intervals_absorb(intervals);
	sort_intervals(&matching, intervals);
	find_leftovers(&matching, intervals);
	return matching;
}

void matching_release(struct matching *matching)
{
	VECTOR_RELEASE(&matching->matched);
	VECTOR_RELEASE(&matching->leftovers);
}

static void add_name(struct buffer *into, const char *lead, const char *name,
                     const char *quote)
{
	buffer_format(into, "%s%s%s%s", lead, quote, name, quote);
}

void interval_locate(struct buffer *into, const struct intervals *intervals,
                     uint32_t interval, const char *quote)
{
	const struct place *places = intervals->places.items;
	const struct place *place = &places[interval / SIDE_COUNT];
	uint32_t follows = place->follows[interval % SIDE_COUNT];

	if (interval % SIDE_COUNT == SIDE_REST) {
		add_name(into, follows == NONE ? "" : "in ", place->label,
		         quote);
		if (follows != NONE)
			add_name(into, ", after ", places[follows].brief,
			         quote);
		return;
	}
	add_name(into, "in ",
	         place->thread ? place->thread : places[place->parent].label,
	         quote);
	if (follows != NONE)
		add_name(into, ", between ", places[follows].brief, quote);
	add_name(into, follows == NONE ? ", before " : " and ", place->brief,
	         quote);
}

const char *place_process(const struct intervals *intervals, uint32_t place)
{
	const struct place *places = intervals->places.items;

	if (places[place].is_process)
		return places[place].command;
	while (place != NONE && !places[place].is_process)
		place = places[place].parent;
	return place == NONE ? NULL : places[place].label;
}

const char *interval_process(const struct intervals *intervals,
                             uint32_t interval)
{
	uint32_t id = interval / SIDE_COUNT;
	const struct place *place = &intervals->places.items[id];
	bool in_parent = interval % SIDE_COUNT == SIDE_GAP && !place->thread;

	return place_process(intervals, in_parent ? place->parent : id);
}
