#ifndef PT_MARKERS_PRESETS_PAIRS_H
#define PT_MARKERS_PRESETS_PAIRS_H

/*
 * Phases that one call begins and another ends. A phase is recorded only if
 * both calls are seen, with the same key, on one thread and properly nested.
 * Any other is dropped, and the report gives the part's `why_unpaired`.
 */

#include "markers/hook/callback_phases.h"
#include "markers/presets/parts.h"

/* Returns the open phase. With a NULL `name`, the pair is not a phase. */
phase_id pair_begin(struct part *part, uint64_t key, const char *name,
                    size_t length);

/* Stops the newest phase with this key, and returns it for phase_close(). */
phase_id pair_end(struct part *part, uint64_t key);

bool pair_is_open(uint64_t key);

/* The key of this thread's newest open pair, or 0. */
uint64_t pair_innermost_key(void);

#endif
