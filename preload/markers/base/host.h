#ifndef PT_MARKERS_BASE_HOST_H
#define PT_MARKERS_BASE_HOST_H

/* State that every part of the module shares. `host` is libphasetrace.so. */

#include "session/module.h"
#include "sys/kernel.h"

extern const struct pt_host *host;

/* A shorter phase is added to a sum, and gets no record of its own. */
extern uint64_t granularity_ns;

/* The process that the module's state belongs to. */
extern pid_t own_pid;

/* False in the child of a vfork, or of a fork that the library did not see. */
static inline bool in_own_process(void)
{
	return sys_getpid() == own_pid;
}

#endif
