#ifndef PT_ANALYSIS_FINDINGS_BUILD_SYSTEM_H
#define PT_ANALYSIS_FINDINGS_BUILD_SYSTEM_H

/* Helps a rule to word its fix in the terms of the build system that ran. */

#include "analysis/findings/rule.h"

/* Where the user would change a flag or a dependency. */
enum build_language {
	LANGUAGE_OTHER,
	LANGUAGE_MAKE,
	LANGUAGE_NINJA,
	LANGUAGE_CMAKE,
	LANGUAGE_CARGO,
	LANGUAGE_COUNT,
};

/* That of a node of the graph, and of the node that a process is part of. */
enum build_language language_of(const struct analysis *analysis, uint32_t node);
enum build_language language_around(const struct analysis *analysis,
                                    uint32_t process);

/* The nearest ancestor that is a build tool such as make, or NULL. */
const struct process *build_tool_above(const struct run *run, uint32_t process);

/* Where flags go, such as "LDFLAGS" or "the link command". */
const char *link_flags_place(const struct analysis *analysis, uint32_t process);
const char *compile_flags_place(const struct analysis *analysis,
                                uint32_t process);

/*
 * The variable that brought `flag`, as "CC" does in `make CC='gcc -flto'`.
 * NULL unless it is a standard one on the command line of a make above.
 */
const char *variable_with_flag(const struct run *run, uint32_t process,
                               const char *flag);

/* The first argument that starts with `prefix`, or NULL. */
const char *find_argument(const struct process *process, const char *prefix);

#endif
