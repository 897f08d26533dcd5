#ifndef PT_ANALYSIS_COUNTERPARTS_H
#define PT_ANALYSIS_COUNTERPARTS_H

#include "analysis/ledger.h"

/*
 * Gives each row of `before` its row in `after`, or NONE. Rows pair by name.
 * Tools and units that are left then pair by the end of their paths, hashes
 * aside, where that is not ambiguous: their build has moved to another folder.
 * Release the result with free().
 */
uint32_t *find_counterparts(const struct ledger *before,
                            const struct ledger *after);

#endif
