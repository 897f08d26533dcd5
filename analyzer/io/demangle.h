#ifndef PT_IO_DEMANGLE_H
#define PT_IO_DEMANGLE_H

/*
 * A symbol as its source spells it: C++ with its parameters, Rust without its
 * hashes, and any other as it is. Never NULL. Release the result with free().
 */
char *demangle(const char *symbol);

#endif
