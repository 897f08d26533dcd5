#ifndef PT_ANALYSIS_GRAPH_STEP_PASSES_H
#define PT_ANALYSIS_GRAPH_STEP_PASSES_H

/* The passes that make a step graph, in the order in which they run. */

#include "analysis/graph/steps.h"

/* What a node's command lines show about it. */
struct step_facts {
	bool names_inputs : 1;
	bool lists_inputs : 1; /* all of them, in a dependency file */
	bool compiles : 1;
	bool links : 1;
	bool names_output : 1;
	bool writes_header : 1;
	bool consumed : 1; /* a member of its group reads its output */
};

struct file_dependencies {
	VECTOR(struct edge) edges; /* in order of their target */
	struct step_facts *facts;  /* by node */
};

/* Fills in the groups, their slots, `node_of` and all nodes except joins. */
void find_steps(struct step_graph *graph, const struct run *run);

/* Raises each job limit to the most jobs that were seen running at once. */
void raise_job_limits(struct step_graph *graph);

/* The caller releases both parts of the result. */
struct file_dependencies find_file_dependencies(const struct step_graph *graph,
                                                const struct run *run,
                                                const struct hints *hints);

/* Fills in `crates`. */
void find_metadata(struct step_graph *graph, const struct run *run,
                   const struct hints *hints,
                   const struct file_dependencies *files);

/* Fills in the edges and `launch_ns`, from `files` and the recorded times. */
void connect_steps(struct step_graph *graph, const struct run *run,
                   const struct file_dependencies *files);

#endif
