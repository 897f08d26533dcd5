#ifndef PT_MARKERS_HOOK_NONLOCAL_EXITS_H
#define PT_MARKERS_HOOK_NONLOCAL_EXITS_H

/*
 * Hooks longjmp and abort, once, so that the phases which they cut short end at
 * that moment and not at the thread's next hook.
 */
void escapes_watch(void);

#endif
