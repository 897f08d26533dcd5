#ifndef PT_LOAD_RLIB_H
#define PT_LOAD_RLIB_H

/*
 * How many threads a Rust library's code generation could keep busy: the size
 * of its objects over that of the largest. It is 1 for any other file.
 */
float rlib_parallelism(const char *path);

#endif
