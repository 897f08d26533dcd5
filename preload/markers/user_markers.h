#ifndef PT_MARKERS_USER_MARKERS_H
#define PT_MARKERS_USER_MARKERS_H

/* --marker: hooks what the user named, and tells the report how that went. */

/* Takes PATTERN[=LABEL],... */
void markers_start(const char *list);

#endif
