#ifndef PT_MARKERS_FASTPATH_GUARD_H
#define PT_MARKERS_FASTPATH_GUARD_H

/*
 * How a hook gets its thread's state, and how it leaves the fast path.
 *
 * A hook must leave every register as it was. The files in fastpath/ are
 * compiled to use no vector register, and call only each other and the vDSO, so
 * an ordinary hooked call need not save those registers. They reach all other
 * code through slow_path().
 */

#include "markers/phases/thread.h"

/* Puts a state in `*link`, unless there is no memory. */
void thread_create(struct thread **link);

/* The rare cases of thread_claim(): first call, signal handler, vfork child. */
struct thread *thread_find_idle(void);

/* Marks a state as busy and returns it, or NULL if the call must be ignored. */
static inline struct thread *thread_claim(void)
{
	struct thread *thread = this_thread.first;

	if (this_thread.muted || hooks_disabled)
		return NULL;
	if (!thread || thread->busy || this_thread.vfork_checks > 0)
		thread = thread_find_idle();
	if (thread)
		thread->busy = (uintptr_t)__builtin_frame_address(0);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return thread;
}

/* In a vfork child, the state of its suspended parent. Otherwise NULL. */
struct thread *thread_of_vfork_parent(void);

static inline void thread_release(struct thread *thread)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->busy = 0;
}

/* The state that a callback or an entry point of the module works on. */
struct thread *thread_current(void);

/* Runs `work` with hooks muted and signals blocked. Saves errno and vectors. */
void slow_path(struct thread *thread, slow_work *work, void *data);

/* The same without blocking signals, for callbacks that may take long. */
void slow_path_unblocked(struct thread *thread, slow_work *work, void *data);

#endif
