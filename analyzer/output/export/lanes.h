#ifndef PT_OUTPUT_EXPORT_LANES_H
#define PT_OUTPUT_EXPORT_LANES_H

/* Packs intervals into as few lanes as can hold them without overlap. */

#include "base/heap.h"

/* A zeroed struct has no lanes. */
struct lanes {
	struct heap busy; /* by the time at which they come free */
	struct heap free;
	uint32_t count;
};

/* Returns the lowest free lane. Intervals must come in order of start. */
uint32_t lanes_take(struct lanes *lanes, int64_t start_ns, int64_t end_ns);

void lanes_release(struct lanes *lanes);

#endif
