#ifndef PT_LOAD_TREE_OUTPUT_SIZES_H
#define PT_LOAD_TREE_OUTPUT_SIZES_H

#include "load/tree/tree_reader.h"

/*
 * Gives each linker of a classified run the size of its output and of the debug
 * sections in it, if the file is still as the linker left it.
 */
void add_output_sizes(struct run *run, struct tree_reader *tree);

#endif
