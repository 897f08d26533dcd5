#ifndef PT_MARKERS_HOOK_DLOPEN_WATCH_H
#define PT_MARKERS_HOOK_DLOPEN_WATCH_H

#include <stdbool.h>

/*
 * Calls `loaded` each time a dlopen has mapped new objects. They may not be
 * relocated yet: `loaded` may search and hook them, but must not call into
 * them. A search of all objects then sees only the new ones. Call this once.
 * Returns false if the loader cannot be hooked.
 */
bool dlopen_watch(void (*loaded)(void));

#endif
