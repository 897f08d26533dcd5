#ifndef PT_ANALYSIS_GRAPH_STEPS_H
#define PT_ANALYSIS_GRAPH_STEPS_H

/*
 * A build as a graph. A step is what a build tool launches as one job. A group
 * is a process that launches steps: a build tool, or a shell on the way to one.
 */

#include "model/classify/schedulers.h"
#include "model/hints.h"
#include "model/run.h"

enum {
	/* A group that lies deeper counts as one step. */
	MAX_GROUP_DEPTH = 64,
};

enum node_kind {
	NODE_STEP,
	NODE_OPEN,  /* a group's own work before its first member */
	NODE_CLOSE, /* and after its last */
	NODE_JOIN,  /* no work: it stands for all that it depends on */
};

struct node {
	int64_t start_ns;
	int64_t end_ns;
	/* How long its launcher took to start it, once it could. */
	int64_t lead_ns;
	uint32_t process;    /* the first of its chain; NONE for a join */
	uint32_t group : 30; /* that it belongs to, opens or closes */
	uint32_t kind : 2;   /* an enum node_kind */
};

struct group {
	uint32_t process; /* the image that launches; NONE for the whole run */
	uint32_t parent;  /* NONE for the whole run, which is group 0 */
	uint32_t open;    /* nodes */
	uint32_t close;
	/* NONE if it follows a script, rather than run whatever is ready. */
	uint32_t slots;
	uint32_t depth;
};

/*
 * The job slots of a build tool, which its recursive calls share. As under
 * make's jobserver, each group may always run one member, and needs one of the
 * `limit` - 1 spare slots for each further one.
 */
struct slots {
	uint32_t limit; /* NONE if there is none */
	bool pinned;    /* the build itself holds a nested tool to one job */
	const struct scheduler *scheduler; /* never NULL */
};

/* Why one node depends on another. */
enum reason {
	REASON_ORDER,    /* a shell or driver runs them in that order */
	REASON_FILE,     /* it names a file that the other wrote */
	REASON_METADATA, /* it needs only the other's crate metadata */
	REASON_OBSERVED, /* it waited for the other while a job slot was free */
	REASON_ASSUMED,  /* such steps usually do */
};

struct edge {
	uint32_t from;
	uint32_t to;
	uint8_t reason; /* an enum reason */
};

/* A Rust library writes its metadata first, and then generates code. */
struct crate {
	int64_t metadata_ns; /* after its start; UNKNOWN for other nodes */
	float parallelism;   /* the threads that could generate its code */
};

struct step_graph {
	VECTOR(struct node) nodes; /* in order of start, and then the joins */
	/* Those into a node come before those out of it. */
	VECTOR(struct edge) edges;
	VECTOR(struct group) groups;
	VECTOR(struct slots) slots;

	/* For each process: its step, or else the node that opens its group. */
	uint32_t *node_of;
	struct crate *crates; /* by node; NULL if there are none */

	size_t steps;
	/* Jobs of a build tool that neither name nor show what they need. */
	size_t unexplained;
	/* Crates whose time to metadata is an estimate. */
	size_t guessed_metadata;
};

/* `hints` may be NULL. Release the result with step_graph_release(). */
struct step_graph step_graph_of(const struct run *run,
                                const struct hints *hints);

void step_graph_release(struct step_graph *graph);

/* Fills in when each node could have started, in the run as it was. */
void find_ready_times(const struct step_graph *graph, int64_t *ready_ns);

/* What a step runs, inside the shells and images that only wrap it. */
const struct process *step_command(const struct run *run,
                                   const struct node *step);

/* The group that launched this step, or this node's group. May be NONE. */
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

/* How long after its start the edge's source lets its target go. */
static inline int64_t edge_span_ns(const struct step_graph *graph,
                                   const struct edge *edge)
{
	return edge->reason == REASON_METADATA
	               ? graph->crates[edge->from].metadata_ns
	               : node_wall_ns(&graph->nodes.items[edge->from]);
}

#endif
