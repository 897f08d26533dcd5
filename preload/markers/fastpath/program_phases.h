#ifndef PT_MARKERS_FASTPATH_PROGRAM_PHASES_H
#define PT_MARKERS_FASTPATH_PROGRAM_PHASES_H

/* Implements phasetrace.h. libphasetrace.so forwards the calls to here. */

#include <stddef.h>

void program_begin(const char *name, size_t count, const char *const *args);
void program_end(void);
void program_gc_begin(void);
void program_gc_end(void);

#endif
