#ifndef PT_MARKERS_PRESETS_PRESETS_H
#define PT_MARKERS_PRESETS_PRESETS_H

/* --phases: runs the preset that the library found for this program. */

#include <stdbool.h>

void presets_start(void);

/* Makes a forked child leave the parent's data for the parent to write. */
void presets_after_fork(void);

/* Safe in a signal handler. */
void presets_before_end(bool exiting);

#endif
