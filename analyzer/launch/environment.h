#ifndef PT_LAUNCH_ENVIRONMENT_H
#define PT_LAUNCH_ENVIRONMENT_H

/*
 * The environment of a traced command. What we put in it is the same from run
 * to run, since build tools hash their environment.
 */

#include "base/arena.h"
#include "base/vector.h"

struct environment {
	VECTOR(char *) entries; /* ends with NULL */
	struct arena text;
};

/* A copy of this process's environment. */
struct environment environment_inherit(void);

/* NULL if it is not set. */
const char *environment_get(const struct environment *environment,
                            const char *name);

/* Copies `value`. NULL removes the variable. */
void environment_set(struct environment *environment, const char *name,
                     const char *value);

/* Adds `library` to LD_PRELOAD, in place of any other copy of it. */
void environment_preload(struct environment *environment, const char *library);

void environment_release(struct environment *environment);

#endif
