#ifndef PT_LOAD_TREE_BUILD_TREE_H
#define PT_LOAD_TREE_BUILD_TREE_H

#include "model/run.h"

/*
 * Adds what the build left on disk to a classified run: ninja's graph, hints
 * for the steps that no tool declared, and the sizes of what links wrote. It
 * only appends to the run's lists. Files that are missing or from another build
 * are skipped silently.
 */
void read_build_tree(struct run *run);

/*
 * Completes a classified run's dependencies. It reads the build tree unless the
 * trace already holds what that showed, as it does after `run`.
 */
void complete_dependencies(struct run *run);

#endif
