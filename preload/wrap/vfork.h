#ifndef PT_WRAP_VFORK_H
#define PT_WRAP_VFORK_H

/*
 * A C function cannot wrap vfork: the child returns first and overwrites its
 * frame. The hook in arch/ keeps nothing on the stack, and calls these.
 */

#include <sys/types.h>

/*
 * Saves the hook's return address and returns the real vfork, which the hook
 * calls before vfork_leave(). On NULL the hook jumps to vfork_address().
 */
void *vfork_enter(void *return_address);
void *vfork_address(void);

/* Runs in the child and then in the parent. Gives the return address back. */
void *vfork_leave(pid_t result);

#endif
