#ifndef PT_ANALYSIS_TOTALS_PHASE_RANKING_H
#define PT_ANALYSIS_TOTALS_PHASE_RANKING_H

#include "analysis/totals/phase_totals.h"

/*
 * The `top` rows of phase_totals_by(), by wall time, for groups as many as a
 * build's templates: the others take no row. `count` gets how many there are.
 */
struct phase_totals phase_ranking(const struct run *run, phase_grouper *group,
                                  const void *context, size_t top,
                                  size_t *count);

#endif
