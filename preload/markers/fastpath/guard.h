#ifndef PT_MARKERS_FASTPATH_GUARD_H
#define PT_MARKERS_FASTPATH_GUARD_H

/*
 * How a hook gets its thread's state, and how it leaves the fast path.
 *
 * A hook must leave every register as it was. The files in fastpath/ are
 * compiled to use no vector register, and call only each other and the vDSO, so
 * an ordinary hooked call need not save those registers. They reach all other
 * code through outside().
 */

#include "markers/phases/thread.h"

/* Puts a state in `*link`, unless there is no memory. Lean. */
void thread_create(struct thread **link);

/* What thread_claim() does in all but the usual case. Lean. */
struct thread *thread_find_idle(void);

/* A state that is not busy, or NULL if this call must go unrecorded. */
static inline struct thread *thread_claim(void)
{
	struct thread *thread = this_thread.first;

	if (this_thread.muted || stood_down)
		return NULL;
	if (!thread || thread->busy || this_thread.vfork_checks > 0)
		thread = thread_find_idle();
	if (thread)
		thread->busy = (uintptr_t)__builtin_frame_address(0);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return thread;
}

/* In the child of a vfork, the state of its suspended parent; or NULL. Lean. */
struct thread *thread_borrowed(void);

static inline void thread_release(struct thread *thread)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->busy = 0;
}

/* The state that a callback or an entry point of the module works on. */
struct thread *thread_serving(void);

/* Runs `work` muted, with signals blocked, and keeps errno and registers. */
void outside(struct thread *thread, outside_work *work, void *data);

/* The same with signals as they are, for callbacks that may take long. */
void outside_interruptibly(struct thread *thread, outside_work *work,
                           void *data);

#endif
