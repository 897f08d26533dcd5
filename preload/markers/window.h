#ifndef PT_MARKERS_WINDOW_H
#define PT_MARKERS_WINDOW_H

/*
 * Nothing tells how many arguments a call has on the stack, but all lie in its
 * caller's frame. The window is what the thunk copies of that frame. Lean.
 */

#include "markers/thread.h"

/* Takes what the thunk passes to hook_enter(). */
size_t window_size(struct thread *thread, const uintptr_t *registers,
                   uintptr_t stack);

#endif
