#ifndef PT_MODEL_WALK_H
#define PT_MODEL_WALK_H

/* Ways to visit processes, with no recursion. */

#include "model/run.h"

/* Made by start_order_of(). Release it with free(order.sorted). */
struct start_order {
	struct keyed *sorted; /* NULL if the ids are already in order */
};

struct start_order start_order_of(const struct run *run);

/* The id of the process that was the `rank`th to start. */
uint32_t start_order_at(struct start_order order, uint32_t rank);

/*
 * The process after `at` in a preorder walk of `top`'s subtree, or NULL.
 */
const struct process *walk_below(const struct run *run,
                                 const struct process *top,
                                 const struct process *at);

#endif
