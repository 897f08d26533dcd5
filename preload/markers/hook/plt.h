#ifndef PT_MARKERS_HOOK_PLT_H
#define PT_MARKERS_HOOK_PLT_H

/*
 * Hooks through the GOT, which catch only calls from other objects. GOT slots
 * outside the PLT are left alone, since the program may compare their values.
 */

#include "markers/elf/symbols.h"

/* The address that calls to this export resolve to, or NULL if interposed. */
void *plt_target(const struct symbol *symbol);

/* Redirects the slots for `name` from `target` to `stub`. False if none. */
bool plt_redirect(const char *name, const void *target, const void *stub);

/* The same for the other GOT slots, if the address is only ever jumped to. */
bool got_redirect(const char *name, const void *target, const void *stub);

#endif
