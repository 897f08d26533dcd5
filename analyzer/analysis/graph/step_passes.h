#ifndef PT_ANALYSIS_GRAPH_STEP_PASSES_H
#define PT_ANALYSIS_GRAPH_STEP_PASSES_H

/* The passes that make a step graph, in the order in which they run. */

#include "analysis/graph/steps.h"

/* What the names on a node's command lines tell about it. */
struct traits {
	bool names_inputs : 1;
	bool lists_inputs : 1; /* all of them, in a dependency file */
	bool compiles : 1;
	bool links : 1;
	bool names_output : 1;
	bool writes_header : 1;
	bool needed : 1; /* all of it, by a member of the same group */
};

struct named_dependencies {
	VECTOR(struct edge) edges; /* in order of their target */
	struct traits *traits;     /* by node */
};

/* Fills in the nodes but for joins, the groups, their slots and `node_of`. */
void find_steps(struct step_graph *graph, const struct run *run);

/* The caller releases both parts of the result. */
struct named_dependencies
find_named_dependencies(const struct step_graph *graph, const struct run *run,
                        const struct hints *hints);

/* Fills in `crates`. */
void find_metadata(struct step_graph *graph, const struct run *run,
                   const struct hints *hints,
                   const struct named_dependencies *named);

/* Fills in the edges and leads, from `named` and from when each node ran. */
void connect_steps(struct step_graph *graph, const struct run *run,
                   const struct named_dependencies *named);

#endif
