#ifndef PT_SESSION_SUMMARY_H
#define PT_SESSION_SUMMARY_H

/* The root process prints a summary at exit, even after it has called exec. */

#include <stdint.h>
#include <sys/types.h>

/* Makes the summary pending for this process, if the handoff's flags say so. */
void summary_inherit(uint32_t flags, pid_t pid);

/* The handoff flags of the summary pending for `pid`, or 0 if there is none. */
uint32_t summary_pending(pid_t pid);

/* Prepares for a program that closes stderr as it exits. Calls malloc. */
void summary_watch_stderr(void);

/* Runs `phasetrace` on `trace`, once, if a summary is pending for `pid`. */
void summary_print(pid_t pid, const char *trace);

#endif
