#ifndef PT_LAUNCH_SAMPLER_SHARING_H
#define PT_LAUNCH_SAMPLER_SHARING_H

/*
 * Counts once the pages that fork and vfork share. The eldest of a family
 * answers for all that it holds, and the others for what they add.
 *
 * The kernel's own value, Pss_Anon, costs a walk over every page. It is read
 * when the budget allows, and in between page faults stand for copied pages.
 */

#include "launch/sampler/tracked.h"

/* Brings every shared_bytes up to date, drawing CPU time from `credit_ns`. */
void sharing_update(struct proc *proc, struct watch_list *processes,
                    int64_t *credit_ns);

/* The first step of that, for one process that ran: `parent` may be NULL. */
void sharing_estimate(struct watched *process, const struct watched *parent);

#endif
