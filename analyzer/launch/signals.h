#ifndef PT_LAUNCH_SIGNALS_H
#define PT_LAUNCH_SIGNALS_H

/*
 * Makes the launcher stand in for its command: a signal sent to either, or to
 * both, reaches the command once, and they stop and end alike.
 */

#include "launch/witness.h"

#include <signal.h>
#include <stdint.h>

struct signals {
	sigset_t inherited_mask;
	bool children_ignored; /* SIGCHLD was */
	struct witness witness;
	bool asked_to_stop;
	int interruption; /* the last signal that asked us to end, or 0 */
};

/* Blocks all signals, for the sake of signals_wait(). */
void signals_take_over(struct signals *signals);

/* Restores what we inherited. It is safe in a child of vfork. */
void signals_hand_back(const struct signals *signals);

/*
 * Waits for one signal, SIGCHLD included, and passes it on to `command` unless
 * that is 0. Returns false if none came in time.
 */
bool signals_wait(struct signals *signals, pid_t command, int64_t timeout_ns);

/* The command is stopped: if that was meant for the job, stops until resumed.
 */
void signals_follow_stop(struct signals *signals, pid_t command,
                         int stop_signal);

/* Lets Ctrl-C and its like end this process, once no command is to come. */
void signals_finish(struct signals *signals);

/* Call it last: by then there is nothing left to wait for. */
void signals_release(struct signals *signals);

/* Dies of `signal` without a core dump, unless the kernel will not have it. */
void signals_die_of(int signal);

#endif
