#ifndef PT_FORMAT_VARIABLES_H
#define PT_FORMAT_VARIABLES_H

/* How the command and the library configure, find and call each other. */

#include <stdint.h>

#define PT_OUTPUT_VARIABLE "PHASETRACE_OUTPUT"
#define PT_VIEW_VARIABLE "PHASETRACE_VIEW"
#define PT_SUMMARY_VARIABLE "PHASETRACE_SUMMARY"
#define PT_MARKERS_VARIABLE "PHASETRACE_MARKERS"
#define PT_PHASES_VARIABLE "PHASETRACE_PHASES"
#define PT_GRANULARITY_VARIABLE "PHASETRACE_GRANULARITY"
#define PT_STACKS_VARIABLE "PHASETRACE_STACKS"
#define PT_FILES_VARIABLE "PHASETRACE_FILES"
#define PT_COUNTER_VARIABLE "PHASETRACE_COUNTER"

/*
 * The libraries share a directory. The command is in it too (the build tree) or
 * in ../bin (an installation).
 */
#define PT_LIBRARY_FILE "libphasetrace.so"
#define PT_LIBRARY32_FILE "libphasetrace32.so"
#define PT_FILES_LIBRARY_FILE "libphasetrace-files.so"
#define PT_FILES_LIBRARY32_FILE "libphasetrace-files32.so"
#define PT_MODULE_FILE "libphasetrace-markers.so"
#define PT_COMMAND_FILE "phasetrace"

/*
 * Without the launcher, the first traced process prints its summary by running
 * `phasetrace summary [--temporary] FILE`, with all output on its own stderr. A
 * temporary FILE with nothing to report is removed silently.
 */
#define PT_SUMMARY_COMMAND "summary"
#define PT_SUMMARY_TEMPORARY "--temporary"

/*
 * Loaded by dlopen, the library traces nothing and offers this function, so
 * that the launcher starts static, 32-bit and sanitized commands as any traced
 * parent would. It is execvpe for a child of fork or vfork, spawned by `parent`
 * at `spawn_ns`. `envp` holds our variables, with absolute paths.
 */
#define PT_LAUNCH_SYMBOL "phasetrace_launch"
typedef int pt_launch_function(char *const argv[], char *const envp[],
                               uint64_t parent, uint64_t spawn_ns);

#endif
