#ifndef PT_SESSION_SUMMARY_H
#define PT_SESSION_SUMMARY_H

/* The root's duty to print a summary, which passes along its chain of execs. */

#include <stdint.h>
#include <sys/types.h>

/* Takes on what the flags of a handoff say. */
void summary_assume(uint32_t flags, pid_t pid);

/* The flags to hand to the image that replaces the one with this pid. */
uint32_t summary_duty(pid_t pid);

/* Prepares for a program that closes stderr as it exits. Calls malloc. */
void summary_watch_stderr(void);

/* Runs the phasetrace command on `trace`, if `pid` owes that, and only once. */
void summary_print(pid_t pid, const char *trace);

#endif
