#ifndef PT_TRACE_ORDER_H
#define PT_TRACE_ORDER_H

#include "trace/state.h"

/*
 * Sets the parent and start of each image in the tree, and drops the other
 * images. Sorts them by start, parents first, updates every index that refers
 * to them, and links the processes.
 */
void order_images(struct trace_state *state);

#endif
