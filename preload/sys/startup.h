#ifndef PT_SYS_STARTUP_H
#define PT_SYS_STARTUP_H

/*
 * What the kernel handed this image. A constructor's arguments will not do:
 * musl passes none, and a wrapper can be called before our constructor.
 */

#include <stdint.h>

struct startup {
	char **argv;
	char **envp;
	const char *invoked; /* the path given to exec; the last string */
	uint64_t random;
	unsigned long page_size;
};

/* No pointer in it is NULL once startup_read() has run. */
extern struct startup startup;

/* Call it after symbols_start(). May change errno. */
void startup_read(void);

#endif
