#ifndef PT_LOAD_TREE_NINJA_GRAPH_H
#define PT_LOAD_TREE_NINJA_GRAPH_H

#include "load/tree/tree_reader.h"

/*
 * Adds the targets and jobs of each ninja in the run, from its files in the
 * build tree. Adds nothing for a ninja whose manifest is gone, or has changed
 * since that ninja ended.
 */
void add_ninja_graphs(struct run *run, struct tree_reader *tree);

#endif
