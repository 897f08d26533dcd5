#ifndef PT_ANALYSIS_FINDINGS_SAVING_H
#define PT_ANALYSIS_FINDINGS_SAVING_H

/*
 * Asks the simulator what a fix would save in wall time. It replays the build
 * on the recorded cores, with and without the fix, so errors that both replays
 * share cancel out. A replay is costly: make the cheap checks first.
 */

#include "analysis/findings/rule.h"

/* Time that a fix takes from a process, out of its self time and CPU time. */
struct cut {
	uint32_t process;
	int64_t wall_ns;
	int64_t cpu_ns;
};

/* Start with a zeroed one. saving_of_cuts() releases it. */
struct cuts {
	VECTOR(struct cut) list;
	int64_t wall_ns; /* the sum, which no saving can exceed */
};

void add_cut(struct cuts *cuts, struct cut cut);

/* The process and its descendants no longer run. */
void cut_subtree(struct cuts *cuts, const struct analysis *analysis,
                 uint32_t process);

/* A share, from 0 to 1, of the linker's own time in a link. */
void cut_linker(struct cuts *cuts, const struct analysis *analysis,
                const struct link *link, double share);

/* Returns 0, with no replay, if the cuts are too small for a finding. */
int64_t saving_of_cuts(struct finder *finder, const struct analysis *analysis,
                       struct cuts *cuts);

/* The saving of other jobs or another variation. It ignores `fixed.cores`. */
int64_t saving_under(struct finder *finder, const struct analysis *analysis,
                     struct conditions fixed);

/* The saving of other edges between the same nodes. */
int64_t saving_with_graph(struct finder *finder,
                          const struct analysis *analysis,
                          const struct step_graph *fixed);

/* The build's workload, which the finder owns. The graph must have a step. */
const struct workload *recorded_workload(struct finder *finder,
                                         const struct analysis *analysis);

#endif
