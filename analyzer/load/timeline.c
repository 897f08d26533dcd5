#include "load/timeline.h"

/* A longer pause lies between builds, not within one, and is left out. */
#define LONGEST_PAUSE_NS (60 * SECOND)

enum clock {
	UNIX_CLOCK,
	MONOTONIC_CLOCK,
	NO_CLOCK,
};

struct queue {
	VECTOR(struct piece *) list;
};

static enum clock clock_of(const struct piece *piece)
{
	if (known(piece->unix_ns))
		return UNIX_CLOCK;
	return known(piece->monotonic_ns) ? MONOTONIC_CLOCK : NO_CLOCK;
}

static int64_t start_of(const struct piece *piece)
{
	return known_or(piece->unix_ns, piece->monotonic_ns);
}

static int compare_starts(const void *left, const void *right)
{
	const struct piece *a = *(const struct piece *const *)left;
	const struct piece *b = *(const struct piece *const *)right;

	if (clock_of(a) != clock_of(b))
		return COMPARE(clock_of(a), clock_of(b));
	if (start_of(a) != start_of(b))
		return COMPARE(start_of(a), start_of(b));
	return COMPARE(a, b);
}

static void put(struct run *run, struct piece *piece, int64_t offset_ns)
{
	piece->offset_ns = MIN(offset_ns, MEASURE_LIMIT);
	run_shift(run, &piece->part, piece->offset_ns);
}

/* Where its clock puts a piece, given an earlier one; or UNKNOWN. */
static int64_t offset_after(const struct piece *piece,
                            const struct piece *earlier)
{
	if (!earlier || clock_of(piece) != clock_of(earlier))
		return UNKNOWN;

	int64_t distance = measure_subtract(start_of(piece), start_of(earlier));
	return known(distance) ? measure_add(earlier->offset_ns, distance)
	                       : UNKNOWN;
}

/* Returns the time during which any of them ran, as far as that is known. */
static int64_t lay_out(struct run *run, struct queue *queue, int64_t end_ns)
{
	const struct piece *previous = NULL;
	int64_t wall_ns = UNKNOWN, counted_to = end_ns;

	VECTOR_SORT(&queue->list, compare_starts);
	FOR_EACH (entry, &queue->list) {
		struct piece *piece = *entry;
		int64_t offset_ns = offset_after(piece, previous);
		if (!known(offset_ns) || offset_ns > end_ns + LONGEST_PAUSE_NS)
			offset_ns = end_ns;
		put(run, piece, offset_ns);
		end_ns = MAX(end_ns, piece->offset_ns + piece->extent_ns);
		previous = piece;
		if (!known(piece->wall_ns))
			continue;

		/* Where a piece has pauses of its own, count the least. */
		int64_t shared = MAX(counted_to - piece->offset_ns, 0);
		wall_ns = measure_add(wall_ns, MAX(piece->wall_ns - shared, 0));
		counted_to = MAX(counted_to, piece->offset_ns + piece->wall_ns);
	}
	return wall_ns;
}

static void take_clocks(struct run *run, const struct piece *first)
{
	run->unix_ns = first->unix_ns;
	run->monotonic_ns = first->monotonic_ns;
}

void timeline_lay_traces(struct run *run, struct pieces *pieces)
{
	struct queue queue = { 0 };

	FOR_EACH (piece, &pieces->list) {
		if (piece->traced)
			VECTOR_PUSH(&queue.list, piece);
	}
	if (queue.list.count > 0) {
		run->wall_ns = lay_out(run, &queue, 0);
		take_clocks(run, queue.list.items[0]);
	}
	VECTOR_RELEASE(&queue.list);
}

/* The moment of the traces at which a profile began, or UNKNOWN. */
static int64_t offset_during(const struct queue *traces,
                             const struct piece *profile)
{
	FOR_EACH (entry, &traces->list) {
		int64_t since = piece_start_within(profile, *entry);
		if (since >= 0 && since <= (*entry)->extent_ns)
			return (*entry)->offset_ns + since;
	}
	return UNKNOWN;
}

static bool share_a_clock(const struct queue *queue)
{
	enum clock clock = clock_of(queue->list.items[0]);

	FOR_EACH (entry, &queue->list) {
		if (clock_of(*entry) != clock || !known((*entry)->wall_ns))
			return false;
	}
	return clock != NO_CLOCK || queue->list.count == 1;
}

void timeline_lay_profiles(struct run *run, struct pieces *pieces)
{
	struct queue traces = { 0 }, queue = { 0 };
	int64_t end_ns = 0;

	FOR_EACH (piece, &pieces->list) {
		if (!piece->traced)
			continue;
		VECTOR_PUSH(&traces.list, piece);
		end_ns = MAX(end_ns, piece->offset_ns + piece->extent_ns);
	}
	FOR_EACH (piece, &pieces->list) {
		if (piece->traced || piece->placed)
			continue;
		int64_t offset_ns = offset_during(&traces, piece);
		if (known(offset_ns))
			put(run, piece, offset_ns);
		else
			VECTOR_PUSH(&queue.list, piece);
	}

	int64_t wall_ns = lay_out(run, &queue, end_ns);
	if (traces.list.count == 0 && queue.list.count > 0) {
		run->wall_ns = share_a_clock(&queue) ? wall_ns : UNKNOWN;
		take_clocks(run, queue.list.items[0]);
	}
	VECTOR_RELEASE(&traces.list);
	VECTOR_RELEASE(&queue.list);
}
