#ifndef PT_ANALYSIS_CODE_CODE_H
#define PT_ANALYSIS_CODE_CODE_H

/* Which headers, templates and functions the compilers spent their time on. */

#include "analysis/code/headers.h"
#include "analysis/totals/times.h"
#include "model/definitions.h"

enum {
	MAX_MEMBERS = 3
};

/*
 * A template with all its instantiations, or a function with all the names that
 * it was given. clang's front end does not name parameters, so overloads are
 * one function.
 */
struct definition_group {
	const char *name;
	const char *place; /* FILE:LINE, or NULL */
	int64_t count;
	int64_t names;    /* distinct ones */
	int64_t total_ns; /* counts one member inside another only once */
	int64_t self_ns;
	int64_t repeated_ns; /* on members that were compiled already */
	/* The costliest first, then NULL. */
	const struct definition *members[MAX_MEMBERS];
};

/* By total time. */
struct definition_groups {
	VECTOR(struct definition_group) list;
};

struct code_costs {
	struct headers headers;
	struct definition_groups groups[DEFINITION_KINDS];

	/* Of the compilers that recorded phases. */
	int64_t compile_ns;  /* their wall times, added up */
	int64_t weighted_ns; /* their share of the build's; UNKNOWN if untraced
	                      */

	struct definitions definitions;
	struct pool strings;
};

/* Borrows the run's strings. Release the result with code_costs_release(). */
struct code_costs code_costs_of(const struct run *run,
                                const struct times *times);

/* What so much compile time added to the build's wall time, or UNKNOWN. */
int64_t code_wall_ns(const struct code_costs *code, int64_t compile_ns);

/* Whether so much compile time is worth a finding: a fifth of it all. */
static inline bool is_much_compile_time(const struct code_costs *code,
                                        int64_t compile_ns)
{
	return code->compile_ns > 0 && compile_ns >= code->compile_ns / 5;
}

/* Accepts a zeroed struct. */
void code_costs_release(struct code_costs *code);

#endif
