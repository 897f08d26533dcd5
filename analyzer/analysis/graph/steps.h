#ifndef PT_ANALYSIS_GRAPH_STEPS_H
#define PT_ANALYSIS_GRAPH_STEPS_H

/*
 * A build as a dependency graph. A step is one job of a build tool, such as one
 * compile, or all the lines of one make recipe. A group is a process that
 * launches steps: make, or a shell that leads to make. A group's members are
 * its steps and its nested groups.
 */

#include "model/classify/schedulers.h"
#include "model/run.h"

enum {
	/* A group nested deeper than this counts as one step. */
	MAX_GROUP_DEPTH = 64,
};

enum node_kind {
	NODE_STEP,
	NODE_OPEN,  /* a group's own work before its first member */
	NODE_CLOSE, /* its own work after its last member */
	NODE_JOIN,  /* no work: finishes when all its inputs have */
};

struct node {
	int64_t start_ns;
	int64_t end_ns;
	/* The time that its launcher took to start it once it was ready. */
	int64_t launch_ns;
	uint32_t process;    /* first of its exec chain; NONE for a join */
	uint32_t main_line;  /* the same, for the longest line of a recipe */
	uint32_t target;     /* in the run's `targets`, or NONE */
	uint32_t group : 28; /* its group, or the one it opens or closes */
	uint32_t kind : 2;   /* an enum node_kind */
	/* None of the edges into it is inferred. */
	uint32_t declared : 1;
	/* It is not its target's first node: a line that runs make splits it.
	 */
	uint32_t continues : 1;
};

struct group {
	uint32_t process; /* the launcher; NONE for the whole run */
	uint32_t parent;  /* NONE for the whole run, which is group 0 */
	uint32_t open;    /* its NODE_OPEN and NODE_CLOSE */
	uint32_t close;
	/* Index in `slots`. NONE if it runs members in sequence, like sh. */
	uint32_t slots;
	uint32_t depth;
	const struct scheduler *scheduler; /* never NULL */
};

/*
 * The job slots (-j) of a build tool, shared with its recursive calls. As with
 * make's jobserver, each group may always run one member. Each further member
 * takes one of the `limit` - 1 spare slots.
 */
struct slot_pool {
	uint32_t limit; /* NONE if unlimited */
	bool pinned;    /* a nested tool that was given -j1 */
	bool has_fifo;  /* make 4.4 also offers its slots to ninja 1.13 */
	const struct scheduler
		*scheduler; /* of the outermost tool; never NULL */
};

/* Why one node depends on another. */
enum reason {
	REASON_ORDER,    /* a shell or driver runs them in that order */
	REASON_DECLARED, /* the build tool lists it as a prerequisite */
	REASON_FILE,     /* it names a file that the other wrote */
	REASON_METADATA, /* it needs only the other's crate metadata */
	REASON_OBSERVED, /* it waited for the other while a job slot was free */
	REASON_ASSUMED,  /* a guess: a link needs objects, say */
};

struct edge {
	uint32_t from;
	uint32_t to;
	uint8_t reason; /* an enum reason */
};

/* A Rust library writes its metadata first, and then generates code. */
struct crate_timing {
	int64_t metadata_ns; /* from its start; UNKNOWN if not a crate */
	float parallelism;   /* the threads that could generate its code */
};

struct step_graph {
	VECTOR(struct node) nodes; /* in order of start, and then the joins */
	/* In topological order: edges into a node precede edges out of it. */
	VECTOR(struct edge) edges;
	VECTOR(struct group) groups;
	VECTOR(struct slot_pool) slots;

	/* For each process: its step, or else the node that opens its group. */
	uint32_t *node_of;
	/* By process, for a line of a step: the next line, or NONE. */
	uint32_t *next_line;
	/* By process: its index in the run's `jobs`, or NONE. */
	uint32_t *job_of;
	/* By node, joins excepted: its index in `pool_depths`, or NONE. May be
	 * NULL. */
	uint32_t *pool_of;
	/* How many jobs each of ninja's pools may run at once. */
	VECTOR(uint32_t) pool_depths;
	/*
	 * By target: the node whose end completes it, or NONE if it waits for
	 * no step. That is a join if the target itself ran nothing.
	 */
	uint32_t *node_of_target;
	struct crate_timing *crates; /* by node; NULL if there are none */

	size_t steps;
	/* Members of build tools that are not `declared`. */
	size_t unknown_dependencies;
	/* Crates whose time to metadata is an estimate. */
	size_t guessed_metadata;
};

/* Release the result with step_graph_release(). */
struct step_graph step_graph_of(const struct run *run);

void step_graph_release(struct step_graph *graph);

/* Fills in, by node, when its last dependency was met, or 0 if it has none. */
void find_ready_times(const struct step_graph *graph, int64_t *ready_ns);

typedef void node_visitor(void *context, uint32_t node, bool starts);

/* Visits starts and ends in time order, ends first on a tie. Skips joins. */
void sweep_nodes(const struct step_graph *graph, node_visitor *visit,
                 void *context);

/* The process that a step's main line runs, inside any shells that only wrap
 * it. */
const struct process *step_command(const struct run *run,
                                   const struct node *step);

/* The build tool's name for a node, or NULL. */
static inline const char *node_target_name(const struct run *run,
                                           const struct node *node)
{
	return node->target == NONE ? NULL
	                            : run->targets.items[node->target].name;
}

/* What the build tool recorded about a step or a NODE_OPEN, or NULL. */
static inline const struct job *node_job(const struct step_graph *graph,
                                         const struct run *run,
                                         const struct node *node)
{
	uint32_t job =
		node->process == NONE ? NONE : graph->job_of[node->process];

	return job == NONE ? NULL : &run->jobs.items[job];
}

/* Loops over the first process of each line of a step. */
#define FOR_EACH_LINE(line, graph, run, step)                                  \
	for (const struct process *line = run_process(run, (step)->process);   \
	     line; line = run_process(                                         \
			   run, (graph)->next_line[process_id(run, line)]))

/* Whether no dependency in the graph is inferred. */
static inline bool graph_is_exact(const struct step_graph *graph)
{
	return graph->steps > 0 && graph->unknown_dependencies == 0;
}

/* A step's group, or the parent of the group that a node opens or closes. */
static inline uint32_t node_launcher(const struct step_graph *graph,
                                     const struct node *node)
{
	return node->kind == NODE_STEP
	               ? node->group
	               : graph->groups.items[node->group].parent;
}

static inline int64_t node_wall_ns(const struct node *node)
{
	return node->end_ns - node->start_ns;
}

/* The time from the start of `edge->from` until the dependency is met. */
static inline int64_t edge_span_ns(const struct step_graph *graph,
                                   const struct edge *edge)
{
	return edge->reason == REASON_METADATA
	               ? graph->crates[edge->from].metadata_ns
	               : node_wall_ns(&graph->nodes.items[edge->from]);
}

#endif
