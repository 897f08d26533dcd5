#ifndef PT_ANALYSIS_TOTALS_PHASE_RANKING_H
#define PT_ANALYSIS_TOTALS_PHASE_RANKING_H

#include "analysis/totals/phase_totals.h"

/*
 * Returns the totals of the `top` longest groups, and sets `count` to the
 * number of groups. It makes no rows for the other groups, which saves a third
 * of the memory on a profile with very many templates.
 */
struct phase_totals phase_ranking(const struct run *run, phase_grouper *group,
                                  const void *context, size_t top,
                                  size_t *count);

#endif
