#ifndef PT_ANALYSIS_REBUILDS_WAITS_H
#define PT_ANALYSIS_REBUILDS_WAITS_H

/* Declared waits that no observed file explains. */

#include "analysis/rebuilds/observed.h"

/* Two members of one group. Each is a step, or the NODE_OPEN of a group. */
struct member_wait {
	uint32_t first;
	uint32_t then;
};

/* The members of the innermost common group that hold two nodes; or NONEs. */
struct member_wait wait_between(const struct step_graph *graph, uint32_t first,
                                uint32_t then);

/* Whether we saw all that both did, and `then` used nothing of `first`. */
bool wait_is_needless(const struct run *run, const struct step_graph *graph,
                      const struct observed *observed, struct member_wait wait);

/* A prerequisite that runs nothing, such as a phony one, but stands for steps.
 */
struct indirect_wait {
	uint32_t target; /* NONE if there is no such prerequisite */
	size_t members;  /* that it stands for */
	bool unread;     /* `then` read nothing from any of them */
};

/* The prerequisite of `then` through which it waits for `first`. */
struct indirect_wait wait_through(const struct run *run,
                                  const struct step_graph *graph,
                                  const struct observed *observed,
                                  struct member_wait wait);

/*
 * A copy of the graph in which `member` waits only for what it may need. Each
 * read keeps its order by an edge of its own. Release only the copy's `edges`.
 */
struct step_graph graph_without_waits(const struct step_graph *graph,
                                      const struct observed *observed,
                                      uint32_t member);

#endif
