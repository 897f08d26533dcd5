#ifndef PT_MARKERS_PRESETS_GHC_GHC_H
#define PT_MARKERS_PRESETS_GHC_GHC_H

/* The parts of the GHC preset that have files of their own. */

#include <stdbool.h>

/* Times the waits for cc, as and the linker. Returns whether it can. */
bool ghc_tools_start(void);

/*
 * Times the passes, if the command asks GHC for their timings. `tools_timed`
 * leaves out GHC's own phases for the tools, which would count them twice.
 */
void ghc_passes_start(bool tools_timed);

#endif
