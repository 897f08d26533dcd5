#ifndef PT_MARKERS_PRESETS_LLVM_PROFILE_H
#define PT_MARKERS_PRESETS_LLVM_PROFILE_H

/*
 * LLVM's time profiler, for the tools built on LLVM. A profile covers a stretch
 * of one thread and is attached to the trace when that ends. A profiler that
 * the tool switched on itself is left alone.
 */

#include "markers/hook/hooks.h"

/* Returns NULL, or why the rest will do nothing. */
const char *llvm_profile_prepare(void);

/* The glob for the loaded object that holds LLVM. */
const char *llvm_object(void);

/*
 * Starts a profile on this thread, unless it has one, and says whether it did.
 * LLVM must not be inside a scope of its own that ends before the profile does.
 * Unless `scope` is NULL, the whole profile is a phase of that name.
 */
bool llvm_profile_start(const char *scope);

/* Attaches this thread's profile, if it has one of ours. */
void llvm_profile_finish(void);

/* Drops our profile should the tool go on to start its own. */
bool llvm_profile_give_way(void);

/* A hook's callbacks, for a profile that covers one call. */
void llvm_profile_enter(struct call *call);
void llvm_profile_leave(struct call *call);

#endif
