#ifndef PT_MARKERS_USER_MARKERS_H
#define PT_MARKERS_USER_MARKERS_H

/* --marker: hooks what the user named, and tells the report how that went. */

#include <stddef.h>

/* Fixed before any thread has a state. */
extern size_t marker_count;

const char *marker_pattern(size_t marker);

/* Takes PATTERN[=LABEL],... */
void markers_start(const char *list);

#endif
