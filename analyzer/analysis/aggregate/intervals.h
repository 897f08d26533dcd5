#ifndef PT_ANALYSIS_AGGREGATE_INTERVALS_H
#define PT_ANALYSIS_AGGREGATE_INTERVALS_H

/*
 * Matches the intervals of several runs. Each run's span tree is paired with
 * the union of the trees so far, and only its interval lengths are kept. An
 * interval's id is its union span's index * PART_COUNT + its part.
 *
 * A thresholded phase is recorded only if it outlasts the granularity, so one
 * run may lack it though all made the call. It is then merged into its parent.
 */

#include "analysis/aggregate/span_tree.h"
#include "base/buffer.h"

/* A process or phase of at least one run. A parent has a lower index. */
struct union_span {
	struct match_key match;
	const char *label;
	const char *brief;   /* the label without the parent's unit */
	const char *command; /* identifies a process that has no unit */
	const char *thread;  /* NULL if it is the parent's thread */
	uint32_t follows[PART_COUNT];
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t runs;        /* how many have it */
	uint32_t odd_run;     /* the first run that differs from run 0 */
	bool has[PART_COUNT]; /* some run has this interval */
	bool is_process;
	bool merged; /* into its parent */
};

/* In `run`, the interval starts at the end of the union span `follows`. */
struct interval_start {
	uint32_t interval;
	uint32_t follows;
	uint32_t run;
};

/* A zeroed one is empty. */
struct intervals {
	struct pool strings;
	VECTOR(struct union_span) spans;      /* the first is the root */
	VECTOR(struct interval_start) starts; /* that differ from `follows` */
	/* By run, then interval. Only the first run's intervals can match. */
	VECTOR(int64_t *) lengths;
	size_t first_count;     /* of intervals in the first run */
	struct map thresholded; /* a set of phase_name_key() */
	bool merged;            /* some phase was merged */
};

static inline bool is_thresholded(const struct intervals *intervals,
                                  const struct match_key *match)
{
	return match->name &&
	       map_get(&intervals->thresholded, match->name) != NONE;
}

void intervals_add(struct intervals *intervals, const struct run *run,
                   bool by_counter);

/* Records that a run has an interval, and where the interval starts. */
void note_start(struct intervals *intervals, struct interval_start start);

/* Merges into their parents the thresholded phases that some run lacks. */
void merge_short_phases(struct intervals *intervals);

/* A subtree that only some runs have, under a parent that all runs have. */
struct unmatched_span {
	uint32_t span;
	int64_t intervals; /* its own and those below it */
};

struct matching {
	VECTOR(uint32_t) matched; /* the intervals that every run has */
	int64_t unmatched;
	VECTOR(struct unmatched_span) subtrees; /* most intervals first */
};

/* Call it after the last run. */
struct matching intervals_match(struct intervals *intervals);
void matching_release(struct matching *matching);

/* Appends `X`, `in X, before A` and so on, with `quote` around each name. */
void interval_locate(struct buffer *into, const struct intervals *intervals,
                     uint32_t interval, const char *quote);

/*
 * Context for a span's label: for a phase, its process's label; for a process
 * without a unit, its command line. Otherwise NULL.
 */
const char *span_owner(const struct intervals *intervals, uint32_t span);

/* The same for the span that contains an interval. */
const char *interval_owner(const struct intervals *intervals,
                           uint32_t interval);

void intervals_release(struct intervals *intervals);

#endif
