#ifndef PT_MARKERS_PRESETS_PRESET_H
#define PT_MARKERS_PRESETS_PRESET_H

/* A preset is a file that defines preset_NAME, and a row of PT_PRESETS. */

#include "markers/hook/hooks.h"
#include "sys/bytes.h"

/* A list of strings that ends with NULL. */
#define STRINGS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct preset {
	/* Runs before main, and starts the preset's parts: see parts.h. */
	void (*start)(void);
	/* Optional. Runs at exit, possibly in a signal handler. */
	void (*finish)(void);
};

struct source_line {
	const char *file; /* or NULL */
	unsigned line;
};

/* The name of the program's file, for notes. */
const char *preset_program(void);

/* Names the tool that the program turns out to run. Keeps the pointer. */
void preset_rename(const char *tool);

/* An integer argument of a call that is really a pointer. */
static inline void *call_pointer(const struct call *call, size_t index)
{
	return (void *)call->arguments[index];
}

#endif
