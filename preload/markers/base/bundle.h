#ifndef PT_MARKERS_BASE_BUNDLE_H
#define PT_MARKERS_BASE_BUNDLE_H

#include <stddef.h>

/*
 * Appends finished PHASE and PHASE_SUM records to the trace as one BUNDLE
 * record, or as they are if there is no memory. `size` is at most
 * PT_MAX_BUNDLE_TEXT. Uses no heap.
 */
void bundle_append(const char *records, size_t size);

#endif
