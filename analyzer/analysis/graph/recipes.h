#ifndef PT_ANALYSIS_GRAPH_RECIPES_H
#define PT_ANALYSIS_GRAPH_RECIPES_H

/* Gives nodes their targets, and makes one step of the lines of a recipe. */

#include "analysis/graph/steps.h"

struct recipes {
	struct step_graph *graph;
	const struct run *run;
	uint32_t *target_of_job;
	struct recipe *by_target;
};

/* Also fills in the graph's `job_of`, and allocates its `next_line`. */
struct recipes recipes_new(struct step_graph *graph, const struct run *run);

void recipes_release(struct recipes *recipes);

/*
 * Call it for each member in order, with a step or a NODE_OPEN. Returns true if
 * the member became a line of an earlier step. Otherwise it sets the node's
 * target, and the node must be the next that is added to the graph.
 */
bool add_to_recipe(struct recipes *recipes, struct node *node);

#endif
