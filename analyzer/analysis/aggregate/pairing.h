#ifndef PT_ANALYSIS_AGGREGATE_PAIRING_H
#define PT_ANALYSIS_AGGREGATE_PAIRING_H

/* Pairs the children of a span node with its children in earlier runs. */

#include "analysis/aggregate/span_tree.h"

struct sibling {
	struct match_key match;
	uint32_t id;      /* the caller's */
	uint32_t partner; /* the `id` of one on the other side, or NONE */
	bool thresholded; /* calls like it may be missing from either list */
};

struct siblings {
	VECTOR(struct sibling) list;
};

/*
 * Pairs siblings with equal identities, in rounds: thresholded phases by the
 * nearest position, then identical siblings, then by each tiebreak, and the
 * rest in their order. Every `partner` must be NONE beforehand.
 */
void pair_siblings(struct siblings *earlier, struct siblings *later);

#endif
