#ifndef PT_LOAD_TREE_GO_GRAPH_H
#define PT_LOAD_TREE_GO_GRAPH_H

#include "model/run.h"

/*
 * Adds the targets and jobs of each go command, from the importcfg files that
 * the sampler read. The run's hints must be sorted.
 */
void add_go_graphs(struct run *run);

#endif
