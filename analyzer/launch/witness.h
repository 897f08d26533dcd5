#ifndef PT_LAUNCH_WITNESS_H
#define PT_LAUNCH_WITNESS_H

/*
 * A signal does not say whether it was sent to us alone or to our whole process
 * group, in which case the command has it already. The witness tells them
 * apart: it is an idle child in the same group, which nobody signals by pid.
 */

#include <stdbool.h>
#include <sys/types.h>

/* A zeroed witness has seen nothing. */
struct witness {
	pid_t pid;
	int socket;
};

/* Call it with signals blocked. Plain waits for any child pass it over. */
struct witness witness_start(void);

/* True if it got `signal` since it was last asked about it. */
bool witness_saw(struct witness *witness, int signal);

/* Has it end meanwhile, so that witness_stop() need not wait. */
void witness_dismiss(const struct witness *witness);

void witness_stop(struct witness *witness);

#endif
