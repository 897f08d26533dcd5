/*
 * Merges a phase into its parent: in each run that has the phase, its gap and
 * its duration are added to the interval that follows it.
 */

#include "analysis/aggregate/intervals.h"
#include "base/memory.h"

#include <string.h>

struct phase_merger {
	struct intervals *intervals;
	size_t count; /* of the first run's spans */
	/* By interval: its span's `follows`, from before the merge. */
	uint32_t *usual;

	/* For the run being processed. */
	uint32_t *follows;  /* by interval */
	int64_t *durations; /* by merged span */
};

static bool mark_merged(struct intervals *intervals)
{
	struct union_span *spans = intervals->spans.items;
	bool any = false;

	for (size_t id = 1; id < intervals->spans.count; id++) {
		const struct union_span *parent = &spans[spans[id].parent];

		spans[id].merged =
			parent->merged ||
			(parent->runs == intervals->lengths.count &&
		         spans[id].runs < parent->runs &&
		         is_thresholded(intervals, &spans[id].match));
		any |= spans[id].merged;
	}
	return any;
}

static void measure_durations(struct phase_merger *merger,
                              const int64_t *lengths)
{
	const struct union_span *spans = merger->intervals->spans.items;
	int64_t *durations = merger->durations;

	memset(durations, 0, merger->count * sizeof *durations);
	for (size_t id = merger->count; id-- > 0;) {
		const int64_t *own = &lengths[id * PART_COUNT];
		uint32_t parent = spans[id].parent;

		if (!spans[id].merged)
			continue;
		durations[id] = measure_add(durations[id], own[PART_TAIL]);
		durations[parent] =
			measure_add(durations[parent],
		                    measure_add(durations[id], own[PART_GAP]));
	}
}

/* Extends an interval back over merged spans. Returns what it then follows. */
static uint32_t extend(const struct phase_merger *merger, int64_t *lengths,
                       uint32_t interval)
{
	const struct union_span *spans = merger->intervals->spans.items;
	uint32_t at = merger->follows[interval];
	int64_t *length = &lengths[interval];

	while (at < merger->count && spans[at].merged && known(*length)) {
		uint32_t gap = at * PART_COUNT + PART_GAP;
		int64_t taken =
			measure_add(lengths[gap], merger->durations[at]);

		*length = known(lengths[gap]) ? measure_add(*length, taken)
		                              : UNKNOWN;
		at = merger->follows[gap];
	}
	return at;
}

static void join_run(struct phase_merger *merger, uint32_t run)
{
	struct intervals *intervals = merger->intervals;
	int64_t *lengths = intervals->lengths.items[run];

	measure_durations(merger, lengths);
	for (uint32_t id = 0; id < intervals->first_count; id++) {
		if (intervals->spans.items[id / PART_COUNT].merged ||
		    !known(lengths[id]))
			continue;

		uint32_t follows = extend(merger, lengths, id);
		if (known(lengths[id]))
			note_start(intervals,
			           (struct interval_start){ id, follows, run });
	}
}

/* `intervals->starts` is in order of run. */
static void join_runs(struct phase_merger *merger)
{
	struct intervals *intervals = merger->intervals;
	typeof(intervals->starts) starts = intervals->starts;
	size_t next = 0;

	memset(&intervals->starts, 0, sizeof intervals->starts);
	for (uint32_t run = 0; run < intervals->lengths.count; run++) {
		memcpy(merger->follows, merger->usual,
		       intervals->first_count * sizeof *merger->usual);
		for (; next < starts.count && starts.items[next].run == run;
		     next++) {
			const struct interval_start *start =
				&starts.items[next];

			if (start->interval < intervals->first_count)
				merger->follows[start->interval] =
					start->follows;
			else
				VECTOR_PUSH(&intervals->starts, *start);
		}
		join_run(merger, run);
	}
	VECTOR_RELEASE(&starts);
}

void merge_short_phases(struct intervals *intervals)
{
	size_t count = intervals->first_count;

	if (!mark_merged(intervals))
		return;

	struct phase_merger merger = {
		.intervals = intervals,
		.count = count / PART_COUNT,
		.usual = ALLOCATE(uint32_t, count),
		.follows = ALLOCATE(uint32_t, count),
		.durations = ALLOCATE(int64_t, count / PART_COUNT),
	};
	for (size_t id = 0; id < count; id++) {
		struct union_span *span =
			&intervals->spans.items[id / PART_COUNT];

		merger.usual[id] = span->follows[id % PART_COUNT];
		span->has[id % PART_COUNT] = false;
	}
	join_runs(&merger);
	intervals->merged = true;
	free(merger.usual);
	free(merger.follows);
	free(merger.durations);
}
