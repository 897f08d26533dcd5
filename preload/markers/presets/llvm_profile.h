#ifndef PT_MARKERS_PRESETS_LLVM_PROFILE_H
#define PT_MARKERS_PRESETS_LLVM_PROFILE_H

/*
 * LLVM's time profiler, for the tools built on LLVM. A profile covers a stretch
 * of one thread and is attached to the trace when that ends. A profiler that
 * the tool switched on itself is left alone.
 */

#include "markers/presets/parts.h"

/*
 * Call this before `part` is started. The part fails if the profiler cannot be
 * used, and the profiler is used only while the part works.
 */
void llvm_profile_prepare(struct part *part);

/* The glob for the loaded object that holds LLVM. */
const char *llvm_object(void);

/*
 * Starts a profile on this thread and returns true, unless one is running. Do
 * not call it inside an LLVM time scope that ends before the profile does. If
 * `scope` is given, the whole profile becomes a phase of that name.
 */
bool llvm_profile_start(const char *scope);

/* Attaches this thread's profile, if it has one of ours. */
void llvm_profile_finish(void);

/* A hook that drops our profile if the tool starts its own. */
/* clang-format off */
#define LLVM_PROFILE_YIELD \
	{ .pattern = "_ZN4llvm27timeTraceProfilerInitializeEj*", \
	  .enter = llvm_profile_yield, .entry_only = true }
/* clang-format on */

void llvm_profile_yield(struct call *call);

/* A hook's callbacks, for a profile that covers one call. */
void llvm_profile_enter(struct call *call);
void llvm_profile_leave(struct call *call);

#endif
