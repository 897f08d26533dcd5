#ifndef PT_LAUNCH_SAMPLER_SHARING_H
#define PT_LAUNCH_SAMPLER_SHARING_H

/*
 * Counts the pages that fork and vfork share only once. The oldest process of a
 * group is charged for all its pages, and the others for the pages they add.
 *
 * The kernel's exact value, Pss_Anon, costs a walk over every page, so we read
 * it only when the budget allows. In between, we assume that each page fault
 * copied a shared page.
 */

#include "launch/sampler/tracked.h"

/* Updates every shared_bytes, and deducts the CPU time from `credit_ns`. */
void sharing_update(struct proc *proc, struct tracked_list *processes,
                    int64_t *credit_ns);

/* Estimates shared_bytes of a process that has run. `parent` may be NULL. */
void sharing_estimate(struct tracked_process *process,
                      const struct tracked_process *parent);

/* True after vfork, when the child's pages are its parent's own. */
bool sharing_borrows_memory(struct proc *proc, struct tracked_process *child);

#endif
