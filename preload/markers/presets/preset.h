#ifndef PT_MARKERS_PRESETS_PRESET_H
#define PT_MARKERS_PRESETS_PRESET_H

/* What a preset's file defines. presets.c has the table of them. */

#include "markers/hook/hooks.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

/* A list of strings that ends with NULL. */
#define STRINGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct preset {
	/* Globs for the name of the program's resolved file. */
	const char *const *programs;
	/* Runs before main. Returns NULL, or why it stands aside. */
	const char *(*start)(void);
	/* Optional. Runs at exit, possibly in a signal handler. */
	void (*finish)(void);
};

/* The usual reason to stand aside. */
#define UNKNOWN_VERSION "this version or build of it is not known"

extern const struct preset preset_bfd;
extern const struct preset preset_clang;
extern const struct preset preset_gcc;
extern const struct preset preset_ghc;
extern const struct preset preset_lld;
extern const struct preset preset_rustc;
extern const struct preset preset_scalac;
extern const struct preset preset_zig;

/* The name of the program's file, for notes. */
const char *preset_program(void);

/* An integer argument of a call that is really a pointer. */
static inline void *call_pointer(const struct call *call, size_t index)
{
	return (void *)call->arguments[index];
}

#endif
