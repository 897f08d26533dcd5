#ifndef PT_MARKERS_HOOK_HOOKABLE_H
#define PT_MARKERS_HOOK_HOOKABLE_H

/*
 * What can be hooked, for the module and for `phasetrace markers` alike. Each
 * function returns NULL, or the reason against.
 */

#include "markers/elf/elf_file.h"
#include "markers/hook/patch.h"

/* Against calling it from a frame of ours, by any means. */
const char *refuse_call(const struct elf_file *file,
                        const struct elf_function *function);

/*
 * Against patching its entry. `loaded` is where the function is in this process
 * and `stub` where its stub will be, or both are 0 to judge it from the file.
 */
const char *refuse_patch(const struct elf_file *file,
                         const struct elf_function *function, uintptr_t loaded,
                         uintptr_t stub, struct entry_patch *patch);

#endif
