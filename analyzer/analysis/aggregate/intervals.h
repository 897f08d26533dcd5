#ifndef PT_ANALYSIS_AGGREGATE_INTERVALS_H
#define PT_ANALYSIS_AGGREGATE_INTERVALS_H

/*
 * The intervals of several runs, matched. It takes one run at a time and keeps
 * eight bytes for each interval of each run. An interval's id is its place's
 * times SIDE_COUNT, plus its side.
 *
 * A call near the granularity is listed in one run and not in the next, though
 * both made it. Such a phase is absorbed: the interval around it runs on.
 */

#include "analysis/aggregate/span_tree.h"
#include "base/buffer.h"

/* A process or phase that some run had. A parent has a lower index. */
struct place {
	struct traits traits;
	const char *label;
	const char *brief; /* the label, less the unit that its parent names */
	const char *command; /* of a process that has no unit to tell it by */
	const char *thread;  /* its name, where that is not the parent's */
	uint32_t follows[SIDE_COUNT];
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
	uint32_t runs; /* that had it */
	uint32_t turn; /* the first run to have it, or else the first to lack it
	                */
	bool has[SIDE_COUNT];
	bool is_process;
	bool absorbed;
};

/* In a later run, an interval followed another place than in the first. */
struct detour {
	uint32_t interval;
	uint32_t follows;
	uint32_t run;
};

/* A zeroed one is empty. */
struct intervals {
	struct pool strings;
	VECTOR(struct place) places; /* the first is the root */
	VECTOR(struct detour) detours;
	/* By run and interval, for the first run's: no other can match. */
	VECTOR(int64_t *) lengths;
	size_t first_count;
	struct map thresholded; /* the names of which some run left out short
	                           calls */
	bool absorbed;          /* some phase was */
};

static inline bool is_sifted(const struct intervals *intervals,
                             const struct traits *traits)
{
	return traits->name &&
	       map_get(&intervals->thresholded, traits->name) != NONE;
}

void intervals_add(struct intervals *intervals, const struct run *run,
                   bool by_counter);

/* Notes that a run has an interval, and what that follows. */
void note_beginning(struct intervals *intervals, struct detour beginning);

/* Absorbs the first run's thresholded phases that a later run lacks. */
void intervals_absorb(struct intervals *intervals);

/* A process or phase that only some runs had, within one that all had. */
struct leftover {
	uint32_t place;
	int64_t intervals; /* its own and those below it */
};

struct matching {
	VECTOR(uint32_t) matched; /* the intervals that every run has */
	int64_t unmatched;
	VECTOR(struct leftover) leftovers; /* most intervals first */
};

/* Call it after the last run. */
struct matching intervals_match(struct intervals *intervals);
void matching_release(struct matching *matching);

/* Appends `X`, `in X, before A` and so on, with `quote` around each name. */
void interval_locate(struct buffer *into, const struct intervals *intervals,
                     uint32_t interval, const char *quote);

/*
 * The process that is or holds a place, where a name alone would not tell it:
 * by its label, or its command if it has no unit. Otherwise NULL.
 */
const char *place_process(const struct intervals *intervals, uint32_t place);

/* The same for the place that an interval lies in. */
const char *interval_process(const struct intervals *intervals,
                             uint32_t interval);

void intervals_release(struct intervals *intervals);

#endif
