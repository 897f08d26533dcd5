#ifndef PT_SESSION_CHILD_ENVIRONMENT_H
#define PT_SESSION_CHILD_ENVIRONMENT_H

/*
 * Builds the environment that preloads us into a new program: a copy of the
 * caller's, plus any of our variables that it lacks, plus a handoff that tells
 * the child to hide them. A program that cannot load us gets nothing added.
 */

#include "session/handoff.h"
#include "session/target.h"
#include "sys/pages.h"

struct child_environment {
	char *const *envp; /* the caller's own, if nothing was changed */
	enum pt_opaque_cause opaque_cause;

	/* The caller's environment would have preloaded us without our help. */
	bool was_complete;

	/* The entries that were changed or added, then NULL. */
	const char *changes[SETTING_COUNT + 4];

	struct pages pages;
	char *stack[192];
};

/* `envp` may be NULL or an invalid pointer. */
void child_environment_build(struct child_environment *child, char *const *envp,
                             const struct target *target,
                             const struct settings *settings,
                             struct handoff handoff);

void child_environment_release(struct child_environment *child);

#endif
