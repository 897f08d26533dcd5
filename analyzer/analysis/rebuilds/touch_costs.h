#ifndef PT_ANALYSIS_REBUILDS_TOUCH_COSTS_H
#define PT_ANALYSIS_REBUILDS_TOUCH_COSTS_H

#include "analysis/rebuilds/rebuilds.h"

/*
 * What touching each of the build's sources and headers would rebuild, as
 * causes of REBUILD_CHANGED. Only `causes` is filled.
 */
struct rebuilds touch_costs_of(const struct step_graph *graph,
                               const struct observed *observed);

#endif
