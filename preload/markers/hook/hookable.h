#ifndef PT_MARKERS_HOOK_HOOKABLE_H
#define PT_MARKERS_HOOK_HOOKABLE_H

/* Decides what can be hooked, for the module and for `phasetrace markers`. */

#include "markers/elf/elf_file.h"
#include "markers/hook/patch.h"

/* Returns NULL, or why the thunk must not call this function at all. */
const char *why_unhookable(const struct elf_file *file,
                           const struct elf_function *function);

/*
 * Returns NULL, or why its entry cannot be patched. `loaded` and `stub` are the
 * addresses of the function and its stub, or both 0 to check only the file.
 */
const char *why_unpatchable(const struct elf_file *file,
                            const struct elf_function *function,
                            uintptr_t loaded, uintptr_t stub,
                            struct entry_patch *patch);

#endif
