#ifndef PT_MODEL_CLASSIFY_TOOLS_H
#define PT_MODEL_CLASSIFY_TOOLS_H

/* The tools that we know by name. */

#include "model/role.h"

#include <stddef.h>

struct reading;

enum tool_trait {
	/* Its first operand is a script, unless an option holds the code. */
	TOOL_INTERPRETS = 1 << 0,
	/* A driver that does the work itself if it starts nobody for it. */
	TOOL_MAY_WORK = 1 << 1,
	/* Its arguments can make it another tool: see tool_variant(). */
	TOOL_VARIES = 1 << 2,
	/* It stands in for the tool named by argv[0], or else by argv[1]. */
	TOOL_WRAPS = 1 << 3,
};

struct known_tool {
	const char *name;
	void (*read)(struct reading *reading); /* its syntax, or NULL */
	enum role role;
	unsigned traits;
};

/* `name` needs no terminator. Returns NULL for a stranger. */
const struct known_tool *tool_find(const char *name, size_t length);

/*
 * What `tool` is with these arguments, as `zig ld.lld` is a linker. Advances
 * `args` past the word that says so.
 */
const struct known_tool *tool_variant(const struct known_tool *tool,
                                      const char *const **args);

#endif
