#ifndef PT_ANALYSIS_DIFF_ROW_MATCHING_H
#define PT_ANALYSIS_DIFF_ROW_MATCHING_H

#include "analysis/diff/metrics_table.h"

/*
 * Returns, for each row of `before`, its row in `after` or NONE. Rows match by
 * name. In case the build moved to another directory, the remaining tools and
 * units match by the shortest unique tail of their paths, ignoring hashes.
 * Release the result with free().
 */
uint32_t *match_rows(const struct metrics_table *before,
                     const struct metrics_table *after);

#endif
