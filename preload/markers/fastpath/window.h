#ifndef PT_MARKERS_FASTPATH_WINDOW_H
#define PT_MARKERS_FASTPATH_WINDOW_H

/*
 * Nothing tells how many arguments a call has on the stack, but all lie in its
 * caller's frame. The window is what the thunk copies of that frame. Lean.
 */

#include "markers/fastpath/guard.h"

enum {
	/* For a caller of unknown size, and enough for any function of a
	 * preset. */
	USUAL_WINDOW = 1 << 10,
	MAX_WINDOW = 64 << 10,
};

/* Takes what the thunk passes to hook_enter(). Returns at most `limit`. */
size_t window_size(struct thread *thread, const uintptr_t *registers,
                   uintptr_t stack, size_t limit);

#endif
