#ifndef PT_IO_DEMANGLE_H
#define PT_IO_DEMANGLE_H

/*
 * Demangles a C++ symbol with its parameters, or a Rust symbol without its
 * hashes. Copies any other. Never NULL. Release the result with free().
 */
char *demangle(const char *symbol);

#endif
