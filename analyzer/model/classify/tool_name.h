#ifndef PT_MODEL_CLASSIFY_TOOL_NAME_H
#define PT_MODEL_CLASSIFY_TOOL_NAME_H

#include <stddef.h>

/* Part of a string, without a terminator. */
struct tool_name {
	const char *text;
	size_t length;
};

/*
 * A program's name without directory, target triplet or version: `gcc` in
 * /usr/bin/x86_64-linux-gnu-gcc-12.
 */
struct tool_name tool_name_in(const char *path);

#endif
