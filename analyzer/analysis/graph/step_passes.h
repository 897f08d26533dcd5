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
	bool writes_header : 1;
	bool precompiles : 1; /* a header */
	bool makes_module : 1;
	bool finds_modules : 1; /* without naming their files */
	bool build_script : 1;  /* it runs one of cargo's */
	bool cargo_links : 1;   /* and its package has a `links` key */
	bool consumed : 1;      /* a member of its group reads its output */
};

struct file_dependencies {
	VECTOR(struct edge) edges; /* in order of their target */
	struct step_facts *facts;  /* by node */
};

/* Fills in the groups, their slots, the indexes and all nodes except joins. */
void find_steps(struct step_graph *graph, const struct run *run);

/* Fills in `pool_of` and `pool_depths`. */
void find_job_pools(struct step_graph *graph, const struct run *run);

/* Raises each job limit to the most jobs that were seen running at once. */
void raise_job_limits(struct step_graph *graph);

/* The caller releases both parts of the result. */
struct file_dependencies find_file_dependencies(const struct step_graph *graph,
                                                const struct run *run);

/* Fills in `crates`. */
void find_metadata(struct step_graph *graph, const struct run *run,
                   const struct file_dependencies *files);

/* Adds a join with no edges, and returns it. */
uint32_t add_join(struct step_graph *graph, int64_t time_ns);

/*
 * Adds a join that finishes when `nodes` and `also` (or NONE) all have. With
 * it, N steps that wait for M others need N + M edges, not N * M.
 */
uint32_t add_join_of(struct step_graph *graph, const uint32_t *nodes,
                     size_t count, uint32_t also);

/* The same, but returns a single node, or NONE, without adding a join. */
uint32_t join_nodes(struct step_graph *graph, const uint32_t *nodes,
                    size_t count, uint32_t also);

/* Fills in the edges and `launch_ns`, from `files` and the recorded times. */
void connect_steps(struct step_graph *graph, const struct run *run,
                   const struct file_dependencies *files);

#endif
