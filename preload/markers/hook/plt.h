#ifndef PT_MARKERS_HOOK_PLT_H
#define PT_MARKERS_HOOK_PLT_H

/*
 * Hooks by way of the GOT, which catch only calls from other objects. Slots
 * outside the PLT are left alone: they are also the function's address, which
 * the program may compare.
 */

#include "markers/elf/symbols.h"

/* What calls to an exported function reach, or NULL if it is another's. */
void *plt_target(const struct symbol *symbol);

/* Leads the slots for `name` that reach `target` to `stub`. False for none. */
bool plt_redirect(const char *name, const void *target, const void *stub);

#endif
