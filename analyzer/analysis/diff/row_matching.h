#ifndef PT_ANALYSIS_DIFF_ROW_MATCHING_H
#define PT_ANALYSIS_DIFF_ROW_MATCHING_H

#include "analysis/diff/metrics_table.h"

/*
 * Gives each row of `before` its row in `after`, or NONE. Rows pair by name.
 * Tools and units that are left then pair by the end of their paths, hashes
 * aside, where that is not ambiguous: their build has moved to another
 * directory. Release the result with free().
 */
uint32_t *find_counterparts(const struct metrics_table *before,
                            const struct metrics_table *after);

#endif
