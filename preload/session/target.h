#ifndef PT_SESSION_TARGET_H
#define PT_SESSION_TARGET_H

/*
 * Inspects a program before it is executed, to learn whether it can load the
 * library. A file that cannot be read is assumed to be an ordinary program.
 */

#include "format/process_records.h"

#include <stdbool.h>

/* A program, named as for execveat. `path` may be an invalid pointer. */
struct target_name {
	int dir;
	const char *path;
	int flags;
	bool search; /* in this process's PATH, as execvp does */
};

struct target {
	bool missing; /* the exec is bound to fail */
	bool elf32;
	enum pt_opaque_cause opaque_cause;
	char sanitizer[48]; /* a runtime that insists on being loaded first */

	/* The file that the kernel will load: a script's interpreter. */
	int dir;
	const char *path; /* the caller's, or in `buffer` */
	char buffer[512];
};

void target_inspect(struct target *target, const struct target_name *name);

#endif
