#ifndef PT_SESSION_CHILD_ENVIRONMENT_H
#define PT_SESSION_CHILD_ENVIRONMENT_H

/*
 * The environment that gets the library into a new program: the caller's, in a
 * copy, with our variables put back and a handoff that has them hidden again.
 * A program that we cannot enter could hide nothing, so it gets nothing added.
 */

#include "session/handoff.h"
#include "session/target.h"
#include "sys/pages.h"

struct child_environment {
	char *const *envp; /* the caller's own, if nothing was changed */
	enum pt_barrier barrier;

	/* The caller's alone would have got the library in, with no warning. */
	bool was_intact;

	/* The entries that were changed or added, then NULL. */
	const char *changes[SETTING_COUNT + 4];

	struct pages pages;
	char *stack[192];
};

/* `envp` may be NULL or bad. */
void child_environment_build(struct child_environment *child, char *const *envp,
                             const struct target *target,
                             const struct settings *settings,
                             struct handoff handoff);

void child_environment_release(struct child_environment *child);

#endif
