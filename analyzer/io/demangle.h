#ifndef PT_IO_DEMANGLE_H
#define PT_IO_DEMANGLE_H

#include <stdbool.h>

/*
 * Demangles a C++ symbol with its parameters, or a Rust symbol without its
 * hashes. Copies any other. Never NULL. Release the result with free().
 */
char *demangle(const char *symbol);

/* Whether demangle() can do more than copy. */
extern const bool has_demangler;

#endif
