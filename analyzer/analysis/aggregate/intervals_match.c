/*
 * Decides which intervals match, and describes where each lies. An interval
 * matches if every run has it, its span, and each span that it follows.
 */

#include "analysis/aggregate/intervals.h"
#include "base/memory.h"

/* Whether every run has the span. NONE is the parent's start: always true. */
static bool is_shared(const struct intervals *intervals, uint32_t span)
{
	return span == NONE ||
	       intervals->spans.items[span].runs == intervals->lengths.count;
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

static int compare_starts(const void *left, const void *right)
{
	const struct interval_start *a = left, *b = right;

	return a->interval != b->interval ? COMPARE(a->interval, b->interval)
	                                  : COMPARE(a->follows, b->follows);
}

/* The different spans that an interval follows, over all runs. */
struct start_summary {
	int64_t count;
	bool shared; /* every run has all of them */
};

/* Advances `next` through the sorted starts. */
static struct start_summary starts_of(const struct intervals *intervals,
                                      uint32_t interval, size_t *next)
{
	const struct union_span *span =
		&intervals->spans.items[interval / PART_COUNT];
	const struct interval_start *starts = intervals->starts.items;
	uint32_t follows = span->follows[interval % PART_COUNT];
	struct start_summary found = { 1, is_shared(intervals, follows) };

	for (; *next < intervals->starts.count &&
	       starts[*next].interval == interval;
	     ++*next) {
		found.count += starts[*next].follows != follows;
		follows = starts[*next].follows;
		found.shared &= is_shared(intervals, follows);
	}
	return found;
}

static void classify_intervals(struct matching *matching,
                               struct intervals *intervals)
{
	size_t next = 0;

	VECTOR_SORT(&intervals->starts, compare_starts);
	for (uint32_t id = 0; id < intervals->spans.count * PART_COUNT; id++) {
		uint32_t span = id / PART_COUNT;
		if (!intervals->spans.items[span].has[id % PART_COUNT])
			continue;

		struct start_summary found = starts_of(intervals, id, &next);
		if (!found.shared || !is_shared(intervals, span))
			matching->unmatched += found.count;
		else if (is_in_every_run(intervals, id))
			VECTOR_PUSH(&matching->matched, id);
		else /* A job that comes first on its thread has no gap. */
			matching->unmatched += id % PART_COUNT == PART_TAIL;
	}
}

static int compare_subtrees(const void *left, const void *right)
{
	const struct unmatched_span *a = left, *b = right;

	return a->intervals != b->intervals
	               ? COMPARE(b->intervals, a->intervals)
	               : COMPARE(a->span, b->span);
}

static void find_unmatched(struct matching *matching,
                           const struct intervals *intervals)
{
	int64_t *below = ALLOCATE(int64_t, intervals->spans.count);

	for (uint32_t id = (uint32_t)intervals->spans.count; id-- > 0;) {
		const struct union_span *span = &intervals->spans.items[id];
		if (is_shared(intervals, id) || span->merged)
			continue;

		below[id] += span->has[PART_GAP] + span->has[PART_TAIL];
		if (!is_shared(intervals, span->parent))
			below[span->parent] += below[id];
		else if (below[id] > 0)
			VECTOR_PUSH(&matching->subtrees,
			            (struct unmatched_span){ id, below[id] });
	}
	free(below);
	VECTOR_SORT(&matching->subtrees, compare_subtrees);
}

struct matching intervals_match(struct intervals *intervals)
{
	struct matching matching = { 0 };

	merge_short_phases(intervals);
	classify_intervals(&matching, intervals);
	find_unmatched(&matching, intervals);
	return matching;
}

void matching_release(struct matching *matching)
{
	VECTOR_RELEASE(&matching->matched);
	VECTOR_RELEASE(&matching->subtrees);
}

static void add_name(struct buffer *into, const char *lead, const char *name,
                     const char *quote)
{
	buffer_format(into, "%s%s%s%s", lead, quote, name, quote);
}

void interval_locate(struct buffer *into, const struct intervals *intervals,
                     uint32_t interval, const char *quote)
{
	const struct union_span *spans = intervals->spans.items;
	const struct union_span *span = &spans[interval / PART_COUNT];
	uint32_t follows = span->follows[interval % PART_COUNT];

	if (interval % PART_COUNT == PART_TAIL) {
		add_name(into, follows == NONE ? "" : "in ", span->label,
		         quote);
		if (follows != NONE)
			add_name(into, ", after ", spans[follows].brief, quote);
		return;
	}
	add_name(into, "in ",
	         span->thread ? span->thread : spans[span->parent].label,
	         quote);
	if (follows != NONE)
		add_name(into, ", between ", spans[follows].brief, quote);
	add_name(into, follows == NONE ? ", before " : " and ", span->brief,
	         quote);
}

const char *span_owner(const struct intervals *intervals, uint32_t span)
{
	const struct union_span *spans = intervals->spans.items;

	if (spans[span].is_process)
		return spans[span].command;
	while (span != NONE && !spans[span].is_process)
		span = spans[span].parent;
	return span == NONE ? NULL : spans[span].label;
}

const char *interval_owner(const struct intervals *intervals, uint32_t interval)
{
	uint32_t id = interval / PART_COUNT;
	const struct union_span *span = &intervals->spans.items[id];
	bool in_parent = interval % PART_COUNT == PART_GAP && !span->thread;

	return span_owner(intervals, in_parent ? span->parent : id);
}
