#ifndef PT_LAUNCH_SIGNALS_H
#define PT_LAUNCH_SIGNALS_H

/*
 * Makes the launcher transparent to signals. A signal sent to the launcher, the
 * command or their group reaches the command once. When the command stops or
 * dies of a signal, so does the launcher.
 */

#include "launch/group_listener.h"

#include <signal.h>
#include <stdint.h>

struct signals {
	sigset_t inherited_mask;
	bool children_ignored; /* we inherited SIGCHLD as ignored */
	struct group_listener listener;
	bool asked_to_stop;
	bool continued;   /* see signals_take_continued() */
	int interruption; /* the last signal that asked us to end, or 0 */
};

/* Blocks all signals, for the sake of signals_wait(). */
void signals_take_over(struct signals *signals);

/* Restores what we inherited. It is safe in a child of vfork. */
void signals_restore(const struct signals *signals);

/*
 * Waits for one signal, SIGCHLD included, and passes it on to `command` unless
 * that is 0. Returns false if none came in time.
 */
bool signals_wait(struct signals *signals, pid_t command, int64_t timeout_ns);

/*
 * Call it when the command stops. If the whole job was meant to stop, as after
 * Ctrl-Z, we stop too until we are resumed.
 */
void signals_follow_stop(struct signals *signals, pid_t command,
                         int stop_signal);

/* Whether we have had a SIGCONT since the last call. */
bool signals_take_continued(struct signals *signals);

/* Lets Ctrl-C and the like end this process. Call it after the last command. */
void signals_finish(struct signals *signals);

/* Reaps the listener. Call it last, so that it does not have to wait. */
void signals_release(struct signals *signals);

/* Dies of `signal` without a core dump. Returns if we cannot, as for pid 1. */
void signals_die_of(int signal);

#endif
