#ifndef PT_SYS_SYMBOLS_H
#define PT_SYS_SYMBOLS_H

/*
 * Finds the symbols of the objects that were loaded with the program. Unlike
 * dlsym this takes no lock and no heap, so it is safe after a fork and in a
 * signal handler, and it ties the library to no particular libc or version.
 */

#include <stdbool.h>

enum symbol_version {
	DEFAULT_VERSION,
	COMPAT_VERSION, /* falls back on the default version */
};

/* Call this first. Returns false unless we were preloaded, ahead of libc. */
bool symbols_start(void);

/* The definition that ours hides, or NULL. */
void *symbol_after_us(const char *name, enum symbol_version version);

/* The first definition other than ours, or NULL. */
void *symbol_anywhere(const char *name);

/* The path by which the loader opened this library. */
const char *loaded_path(void);

bool libc_is_glibc(void);

#endif
