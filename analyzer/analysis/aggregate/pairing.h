#ifndef PT_ANALYSIS_AGGREGATE_PAIRING_H
#define PT_ANALYSIS_AGGREGATE_PAIRING_H

/* Pairs the children of an item with those that it had in earlier runs. */

#include "analysis/aggregate/span_tree.h"

struct candidate {
	struct traits traits;
	uint32_t id;      /* the caller's */
	uint32_t partner; /* the `id` of one on the other side, or NONE */
	bool thresholded; /* calls like it may be missing from either list */
};

struct candidates {
	VECTOR(struct candidate) list;
};

/*
 * Pairs as many as have equal identities. Among those it prefers the most
 * alike, and otherwise goes by their order. Order means little among the
 * thresholded, which go by position. Partners must be NONE beforehand.
 */
void pair_candidates(struct candidates *earlier, struct candidates *later);

#endif
