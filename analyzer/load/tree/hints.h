#ifndef PT_LOAD_TREE_HINTS_H
#define PT_LOAD_TREE_HINTS_H

#include "load/tree/tree_reader.h"

/*
 * Adds hints from the crate metadata and the dependency files that the run's
 * commands name. A job with declared dependencies needs no dependency file.
 */
void add_hints(struct run *run, struct tree_reader *tree);

#endif
