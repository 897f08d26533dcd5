#ifndef PT_MARKERS_PRESETS_CAPTURE_H
#define PT_MARKERS_PRESETS_CAPTURE_H

/*
 * Captures the profiles that a tool writes to CAPTURE_PATH. They go to memory,
 * so not even a kill leaves a file.
 */

#include "markers/presets/parts.h"

/* A path that only we use, and that is harmless if our hook misses the open. */
#define CAPTURE_PATH "/dev/../dev/./null"

/* A hook for a function of libc that opens the path in its first argument. */
/* clang-format off */
#define CAPTURE_HOOK(function) \
	{ .pattern = (function), .enter = capture_enter, .leave = capture_leave }
/* clang-format on */

void capture_enter(struct call *call);
void capture_leave(struct call *call);

/* Starts a part whose hooks are in libc. Returns whether it works. */
bool capture_start(struct part *part);

/* Attaches the profiles to the trace. Safe in a signal handler. */
void capture_finish(void);

#endif
