#ifndef PT_ANALYSIS_AGGREGATE_SPAN_TREE_H
#define PT_ANALYSIS_AGGREGATE_SPAN_TREE_H

/*
 * One run's processes and phases as a tree of span nodes, cut into intervals. A
 * span node owns at most two: the gap before it, and its tail after its last
 * child. Children that overlap have a gap of 0, so parallel jobs give the same
 * intervals in any order.
 *
 *   |--------------------- make ---------------------|
 *    cc's gap |-- cc --| ld's gap |-- ld --| make's tail
 */

#include "model/run.h"

enum span_part {
	PART_GAP,
	PART_TAIL,
	PART_COUNT,
};

enum {
	TIEBREAK_COUNT = 4
};

enum position_kind {
	POSITION_NONE,
	POSITION_CALL, /* calls since the parent began: exact in every run */
	POSITION_TIME, /* share of the parent's time gone by: approximate */
};

/* Identifies a span node among its siblings, so that runs can be matched. */
struct match_key {
	uint64_t identity; /* must be equal */
	/* Hashes that break ties between equal identities, the best first. */
	uint32_t tiebreaks[TIEBREAK_COUNT];
	uint32_t name; /* a phase's phase_name_key(); 0 for a process */
	/* Where a phase starts within its parent. Used if it is thresholded. */
	uint32_t position : 30;
	enum position_kind position_kind : 2;
};

struct span_node {
	struct match_key match;
	int64_t intervals[PART_COUNT]; /* or UNKNOWN where there is none */
	uint32_t follows[PART_COUNT];  /* the sibling before it, or NONE */
	uint32_t parent;
	uint32_t first_child; /* an index into `order` */
	uint32_t child_count;
	uint32_t thread; /* NONE if it is the parent's thread */
	bool merged;     /* into its parent, whose interval then includes it */
};

/* `nodes` holds the run's processes, then its phases, then the root. */
struct span_tree {
	const struct run *run;
	struct span_node *nodes;
	uint32_t root;
	bool by_counter;
	/* Breadth first, siblings by thread and start. Omits summed phases. */
	VECTOR(uint32_t) order;
};

/* Intervals will be in wall time, or else in the run's counter. */
struct span_tree span_tree_of(const struct run *run, bool by_counter);

/* Fills in each node's `intervals` and `follows`. Merged nodes make no cut. */
void span_tree_cut(struct span_tree *tree);

void span_tree_release(struct span_tree *tree);

/* Each of these two returns NULL for a node of another kind. */
static inline const struct process *span_process(const struct span_tree *tree,
                                                 uint32_t node)
{
	const struct run *run = tree->run;
	return node < run->processes.count ? &run->processes.items[node] : NULL;
}

static inline const struct phase *span_phase(const struct span_tree *tree,
                                             uint32_t node)
{
	const struct run *run = tree->run;
	return node >= run->processes.count && node < tree->root
	               ? &run->phases.items[node - run->processes.count]
	               : NULL;
}

/* A hash, and never 0. */
uint32_t phase_name_key(const struct phase *phase);

/* Fills in each node's match key. Part of span_tree_of(). */
void span_tree_set_keys(struct span_tree *tree);

#endif
