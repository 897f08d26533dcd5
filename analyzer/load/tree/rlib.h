#ifndef PT_LOAD_TREE_RLIB_H
#define PT_LOAD_TREE_RLIB_H

/*
 * How many threads a Rust library's code generation could keep busy: the total
 * size of its objects divided by the largest. Returns 1 for any other file.
 */
float rlib_parallelism(const char *path);

#endif
