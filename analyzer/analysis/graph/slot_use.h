#ifndef PT_ANALYSIS_GRAPH_SLOT_USE_H
#define PT_ANALYSIS_GRAPH_SLOT_USE_H

/* Counts the job slots in use, by the rule stated at `struct slot_pool`. */

#include "analysis/graph/steps.h"

struct slot_use {
	const struct step_graph *graph;
	uint32_t *running; /* running members, by group */
	uint32_t *spares;  /* spare slots taken, by slot pool */
};

struct slot_use slot_use_new(const struct step_graph *graph);
void slot_use_release(struct slot_use *use);

/* A member of `group` starts or ends. */
void slot_take(struct slot_use *use, uint32_t group);
void slot_return(struct slot_use *use, uint32_t group);

/* The group whose member starts with this node, or NONE. */
static inline uint32_t group_entered(const struct step_graph *graph,
                                     const struct node *node)
{
	return node->kind == NODE_STEP || node->kind == NODE_OPEN
	               ? node_launcher(graph, node)
	               : NONE;
}

/* The group whose member ends with this node, or NONE. */
static inline uint32_t group_left(const struct step_graph *graph,
                                  const struct node *node)
{
	return node->kind == NODE_STEP || node->kind == NODE_CLOSE
	               ? node_launcher(graph, node)
	               : NONE;
}

#endif
