#ifndef PT_MODEL_CLASSIFY_TOOLS_H
#define PT_MODEL_CLASSIFY_TOOLS_H

/*
 * Everything that we know about a program from its name. To add a tool, add its
 * name or a row to the table in tools.c. If none of the parsers in
 * syntax/syntax.h fits its command line, write one there. If it takes `@file`,
 * list it in format/response_tools.h too.
 */

#include "model/process.h"

struct arg_parser;
struct scheduler;

typedef void parse_function(struct arg_parser *parser);

enum tool_flag {
	/* Runs the script that is its first operand, as python does. */
	TOOL_INTERPRETER = 1 << 0,
	/* A driver that may compile in its own process, as clang does. */
	TOOL_MAY_COMPILE = 1 << 1,
	/* Stands in for the tool in argv[0] or argv[1], as ccache does. */
	TOOL_WRAPPER = 1 << 2,
	/* Prepares a build and runs no jobs, as cmake does. */
	TOOL_GENERATOR = 1 << 3,
	/*
	 * Not part of a toolchain, so it has no target prefix or version:
	 * `test2` is not `test`, and neither is a shell script named `test`.
	 */
	TOOL_UTILITY = 1 << 4,
	/* May link in its own process, without starting a linker. */
	TOOL_MAY_LINK = 1 << 5,
	/* The work that it sends away (see `remote`) includes links. */
	TOOL_LINKS_REMOTELY = 1 << 6,
	/* Starts its children without libc, so the library misses them. */
	TOOL_BYPASSES_LIBC = 1 << 7,
	/* Its variants are prefixes of a main class, anywhere in argv. */
	TOOL_JVM = 1 << 8,
};

/* Where a tool sends work that then runs outside the traced process tree. */
enum remote {
	REMOTE_NONE,
	REMOTE_SERVER,
	REMOTE_MACHINES,
	REMOTE_CONTAINERS,
};

struct known_tool {
	const char *names; /* separated by spaces */
	enum role role;
	unsigned flags;
	enum remote remote;
	parse_function *parse;             /* NULL: guess the syntax */
	const struct scheduler *scheduler; /* if it runs parallel jobs */
	/*
	 * The tools that its first argument can turn it into, as `zig ar` is an
	 * archiver. Each has one name, that argument. Ends with a zeroed row.
	 */
	const struct known_tool *variants;
};

/* Returns NULL for an unknown name. `name` needs no terminator. */
const struct known_tool *tool_find(const char *name, size_t length);

/* NULL after the last row. */
const struct known_tool *tool_in_row(size_t row);

/* The row for `process->tool`. An unknown tool gets a zeroed row, not NULL. */
const struct known_tool *tool_of(const struct process *process);

/*
 * The variant that the arguments select, or else `tool` itself. Advances `args`
 * past the argument that selects it.
 */
const struct known_tool *tool_variant(const struct known_tool *tool,
                                      const char *const **args);

#endif
