#ifndef PT_ANALYSIS_AGGREGATE_SPAN_TREE_H
#define PT_ANALYSIS_AGGREGATE_SPAN_TREE_H

/*
 * A run's processes and phases as one tree, cut into intervals. Each item owns
 * at most two: the gap before it, and what is left of it after its last child.
 * Children that overlap leave a gap of 0, so parallel jobs give the same
 * intervals in any order.
 */

#include "model/run.h"

enum side {
	SIDE_GAP,
	SIDE_REST,
	SIDE_COUNT,
};

enum {
	LIKENESS_COUNT = 4
};

/* What a position tells. */
enum bearing {
	BEARING_NONE,
	BEARING_CALL, /* the calls made since: the same in every run */
	BEARING_TIME, /* the share of its time gone by: much the same */
};

/* What to look for an item by, among its siblings in another run. */
struct traits {
	uint64_t identity; /* must be equal */
	/* Choose among equal identities; the first is the most telling. */
	uint32_t likeness[LIKENESS_COUNT];
	uint32_t name; /* a phase's phase_name_key(); 0 for a process */
	/* Where a phase lies in the one around it, if its list has holes. */
	uint32_t position : 30;
	enum bearing bearing : 2;
};

struct item {
	struct traits traits;
	int64_t intervals[SIDE_COUNT]; /* or UNKNOWN where there is none */
	uint32_t follows[SIDE_COUNT];  /* the item that ended before, or NONE */
	uint32_t parent;
	uint32_t first_child; /* in `order` */
	uint32_t child_count;
	uint32_t thread; /* where that is not its parent's; or else NONE */
	bool absorbed;   /* its time belongs to the interval around it */
};

/* Items are the run's processes, then its phases, then the root. */
struct outline {
	const struct run *run;
	struct item *items;
	uint32_t root;
	bool by_counter;
	/* Breadth first, and siblings by thread and start. Lacks sums. */
	VECTOR(uint32_t) order;
};

/* Intervals will be in wall time, or else in the run's counter. */
struct outline outline_of(const struct run *run, bool by_counter);

/* Fills in `intervals` and `follows`. An absorbed item makes no cut. */
void outline_cut(struct outline *outline);

void outline_release(struct outline *outline);

/* NULL for an item of another kind. */
static inline const struct process *
outline_process(const struct outline *outline, uint32_t item)
{
	const struct run *run = outline->run;
	return item < run->processes.count ? &run->processes.items[item] : NULL;
}

static inline const struct phase *outline_phase(const struct outline *outline,
                                                uint32_t item)
{
	const struct run *run = outline->run;
	return item >= run->processes.count && item < outline->root
	               ? &run->phases.items[item - run->processes.count]
	               : NULL;
}

/* A hash, and never 0. */
uint32_t phase_name_key(const struct phase *phase);

/* Fills in the items' traits, for outline_of(). */
void outline_describe(struct outline *outline);

#endif
