#ifndef PT_MODEL_CLASSIFY_IDENTITY_H
#define PT_MODEL_CLASSIFY_IDENTITY_H

/*
 * Works out which tool a process is. Its executable is not always the answer:
 * `python3 gen.py` is gen.py, `clang -cc1` is a compiler and not a driver, and
 * `ccache gcc` takes gcc's arguments.
 */

#include "base/vector.h"
#include "model/classify/tool_name.h"
#include "model/classify/tools.h"
#include "model/process.h"

/* An executable or a script. */
struct program {
	const char *path;
	struct tool_name name;
	const struct known_tool *known; /* or NULL */
};

/* A cache of the programs seen in one run. A zeroed one is empty. */
struct programs {
	VECTOR(struct program) list;
	struct map by_path;  /* keyed by the interned string's address */
	uint32_t recent[61]; /* a direct-mapped cache of `by_path` */
};

struct identity {
	uint32_t program; /* index in `programs` of its script or executable */
	uint32_t alias;   /* the same for argv[0], or for its script */
	bool script;
	/* Its row in the table of tools, or its variant. NULL if unknown. */
	const struct known_tool *known;
	/* Its parser, or that of the tool that it wraps. May be NULL. */
	parse_function *parse;
	const char *const *args; /* what follows the script or subcommand */
};

struct identity identify(struct programs *programs,
                         const struct process *process);

void programs_release(struct programs *programs);

#endif
