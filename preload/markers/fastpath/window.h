#ifndef PT_MARKERS_FASTPATH_WINDOW_H
#define PT_MARKERS_FASTPATH_WINDOW_H

/*
 * We cannot know how many stack arguments a call has, but they all lie in the
 * caller's frame. The window is the part of that frame which the thunk copies.
 */

#include "markers/fastpath/guard.h"

enum {
	/* For presets' hooks, and for callers whose frame size is unknown. */
	DEFAULT_WINDOW = 1 << 10,
	MAX_WINDOW = 64 << 10,
};

/* Takes what the thunk passes to hook_enter(). Returns at most `limit`. */
size_t window_size(struct thread *thread, const uintptr_t *registers,
                   uintptr_t stack, size_t limit);

#endif
