#ifndef PT_MODEL_WALK_H
#define PT_MODEL_WALK_H

/* Ways to visit processes, with no recursion. */

#include "model/run.h"

/* Start one with start_order_of(), and release it with free(order.sorted). */
struct start_order {
	struct keyed *sorted; /* NULL if ids are in that order, as is usual */
};

struct start_order start_order_of(const struct run *run);

/* The id of the process that was the `rank`th to start. */
uint32_t start_order_at(struct start_order order, uint32_t rank);

/* What comes after `at` in a walk from `top` over all below it, or NULL. */
const struct process *walk_below(const struct run *run,
                                 const struct process *top,
                                 const struct process *at);

#endif
