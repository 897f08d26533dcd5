#ifndef PT_TRACE_ORDER_H
#define PT_TRACE_ORDER_H

#include "trace/state.h"

/*
 * Gives each image of the tree its parent and start, drops the others, and
 * renumbers them in order of start, parents first. Whatever refers to an image
 * follows, and the processes are linked.
 */
void order_images(struct evidence *evidence);

#endif
