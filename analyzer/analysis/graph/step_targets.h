#ifndef PT_ANALYSIS_GRAPH_STEP_TARGETS_H
#define PT_ANALYSIS_GRAPH_STEP_TARGETS_H

/*
 * Finds the nodes that a target waits for. A target that ran nothing, because
 * it is phony or was up to date, stands for its own prerequisites.
 */

#include "analysis/graph/steps.h"

typedef VECTOR(uint32_t) node_list;

struct target_walk {
	struct step_graph *graph;
	const struct run *run;
	bool *visited;
	uint32_t waiting; /* the node that the current search is for */
	VECTOR(struct walked_target) stack;
	node_list found;
};

/* Also starts the graph's `node_of_target`, which the walks complete. */
struct target_walk target_walk_new(struct step_graph *graph,
                                   const struct run *run);

void target_walk_release(struct target_walk *walk);

/*
 * Sets `walk->found` to the nodes that complete the prerequisites of the target
 * of `node`, without duplicates. It may add joins to the graph. Over all calls,
 * it visits each prerequisite of a target that ran nothing twice at most.
 */
void find_prerequisite_nodes(struct target_walk *walk, uint32_t node);

#endif
