#ifndef PT_SESSION_TARGET_H
#define PT_SESSION_TARGET_H

/*
 * Looks at a program before it is executed, to learn whether the library can
 * enter it. What cannot be read is taken for an ordinary program.
 */

#include "format/process_records.h"

#include <stdbool.h>

/* A program, named as for execveat. Its pointer may be bad. */
struct target_name {
	int dir;
	const char *path;
	int flags;
	bool search; /* in this process's PATH, as execvp does */
};

struct target {
	bool missing; /* the exec is bound to fail */
	bool narrow;  /* a program of 32 bits */
	enum pt_barrier barrier;
	char sanitizer[48]; /* a runtime that insists on being loaded first */

	/* The file that the kernel will load: a script's interpreter. */
	int dir;
	const char *path; /* the caller's, or in `buffer` */
	char buffer[512];
};

void target_inspect(struct target *target, const struct target_name *name);

/* "/proc/self/fd/N". */
enum {
	DESCRIPTOR_LINK_SIZE = 32
};
void descriptor_link(char link[DESCRIPTOR_LINK_SIZE], int fd);

#endif
