/* The starts and ends of an item's children cut it into intervals. */

#include "analysis/aggregate/span_tree.h"
#include "model/chain.h"
#include "model/nesting.h"

/* An item's ends on the scale of the intervals. Both are known, or neither. */
struct extent {
	int64_t start;
	int64_t end;
};

static const struct extent nowhere = { UNKNOWN, UNKNOWN };

static struct extent extent_between(int64_t start, int64_t end)
{
	return known(start) && known(end)
	               ? (struct extent){ start, MAX(start, end) }
	               : nowhere;
}

static struct extent extent_of(const struct outline *outline, uint32_t id)
{
	const struct process *process = outline_process(outline, id);
	const struct phase *phase = outline_phase(outline, id);

	if (process && !outline->by_counter)
		return extent_between(process->start_ns, process->end_ns);
	if (process && process->extra)
		return extent_between(process->extra->counter_start,
		                      process->extra->counter_end);
	if (phase && outline->by_counter)
		return extent_between(phase->detail->counter_start,
		                      phase->detail->counter_end);
	if (phase && phase_is_timed(phase))
		return extent_between(phase->start_ns, phase_end_ns(phase));
	return nowhere;
}

/* To its parent, a process lasts until the end of its chain. */
static struct extent extent_as_child(const struct outline *outline, uint32_t id)
{
	const struct process *process = outline_process(outline, id);

	if (!process)
		return extent_of(outline, id);
	return extent_between(process->start_ns,
	                      chain_tail(outline->run, process)->end_ns);
}

/* Moves along a thread from one cut to the next. */
struct cursor {
	int64_t at; /* UNKNOWN before the first cut */
	int64_t end;
	uint32_t follows;
};

static void pass_item(struct cursor *cursor, struct item *item, uint32_t id,
                      struct extent extent)
{
	if (known(cursor->at)) {
		int64_t gap = MIN(extent.start, cursor->end) - cursor->at;
		item->intervals[SIDE_GAP] = MAX(gap, 0);
		item->follows[SIDE_GAP] = cursor->follows;
	}
	if (extent.end >= cursor->at || cursor->follows == NONE)
		cursor->follows = id;
	cursor->at = MAX(cursor->at, extent.end);
}

/* A child process counts for itself, and a successor comes afterwards. */
static bool cuts_parent(const struct outline *outline, uint32_t id)
{
	const struct process *process = outline_process(outline, id);

	if (!process)
		return !outline->items[id].absorbed;
	return process->parent != NONE && !process->in_place &&
	       !outline->by_counter;
}

/* A phase with no start is one interval. */
static int64_t length_of(const struct outline *outline, uint32_t id)
{
	const struct phase *phase = outline_phase(outline, id);

	if (!phase || outline->by_counter)
		return UNKNOWN;
	return known_or(phase->self_ns,
	                known_or(phase->wall_ns, phase->detail->cpu_ns));
}

static void cut_item(const struct outline *outline, uint32_t id)
{
	struct item *item = &outline->items[id];
	struct extent whole = extent_of(outline, id);
	struct cursor own = { whole.start, known_or(whole.end, INT64_MAX),
		              NONE };
	struct cursor other;
	uint32_t thread = NONE;

	for (uint32_t i = 0; i < item->child_count; i++) {
		uint32_t child_id = outline->order.items[item->first_child + i];
		struct item *child = &outline->items[child_id];
		struct extent extent =
			cuts_parent(outline, child_id)
				? extent_as_child(outline, child_id)
				: nowhere;

		if (child->thread != thread)
			other = (struct cursor){ UNKNOWN, INT64_MAX, NONE };
		thread = child->thread;
		if (known(extent.start))
			pass_item(thread == NONE ? &own : &other, child,
			          child_id, extent);
	}
	if (known(whole.end)) {
		item->intervals[SIDE_REST] = MAX(whole.end - own.at, 0);
		item->follows[SIDE_REST] = own.follows;
	} else {
		item->intervals[SIDE_REST] = length_of(outline, id);
	}
}

void outline_cut(struct outline *outline)
{
	FOR_EACH (id, &outline->order)
		cut_item(outline, *id);
}
