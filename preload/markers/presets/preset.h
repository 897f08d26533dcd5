#ifndef PT_MARKERS_PRESETS_PRESET_H
#define PT_MARKERS_PRESETS_PRESET_H

/* A preset is one file that defines preset_NAME, and one row in presets.c. */

#include "markers/hook/hooks.h"
#include "sys/bytes.h"

/* A list of strings that ends with NULL. */
#define STRINGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct preset {
	/* Globs for the name of the program's resolved file. */
	const char *const *programs;
	/* Runs before main. Returns NULL, or why the program is skipped. */
	const char *(*start)(void);
	/* Optional. Runs at exit, possibly in a signal handler. */
	void (*finish)(void);
};

struct source_line {
	const char *file; /* or NULL */
	unsigned line;
};

/* The usual reason to skip a program. */
#define UNKNOWN_VERSION "this version or build of it is not known"

/* The name of the program's file, for notes. */
const char *preset_program(void);

/* An integer argument of a call that is really a pointer. */
static inline void *call_pointer(const struct call *call, size_t index)
{
	return (void *)call->arguments[index];
}

#endif
