#ifndef PT_LAUNCH_GROUP_LISTENER_H
#define PT_LAUNCH_GROUP_LISTENER_H

/*
 * A signal does not say whether it was sent to us alone or to our whole process
 * group, in which case the command already has it. The listener is an idle
 * child in the same group, which nobody signals by pid. If it got the signal
 * too, the signal went to the group.
 */

#include <stdbool.h>
#include <sys/types.h>

/* A zeroed listener reports no signals. */
struct group_listener {
	pid_t pid;
	int socket;
};

/* Call it with signals blocked. wait() does not see this child. */
struct group_listener listener_start(void);

/* True if it got `signal` since it was last asked about it. */
bool listener_received(struct group_listener *listener, int signal);

/* Asks it to exit, so that listener_stop() need not wait later. */
void listener_request_exit(const struct group_listener *listener);

void listener_stop(struct group_listener *listener);

#endif
