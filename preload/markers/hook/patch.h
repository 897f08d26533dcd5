#ifndef PT_MARKERS_HOOK_PATCH_H
#define PT_MARKERS_HOOK_PATCH_H

/* Machine code for hooks. Each architecture's subdirectory implements this. */

#include "markers/base/machine.h"

enum {
	STUB_SIZE = 32,
	MAX_TRAMPOLINE_SIZE = 48,
	JUMP_SIZE = 5,
};

/* Loads what entry_patch_plan() needs, which would otherwise do so itself. */
void patching_prepare(void);

void stub_write(uint8_t stub[STUB_SIZE], const struct site *site);

/* A function's bytes, and the address at which they run. */
struct code {
	const uint8_t *bytes;
	uintptr_t address;
	size_t size;
	size_t readable; /* with what follows the function */
};

/* How to take over a function's entry. */
struct entry_patch {
	uint8_t jump[JUMP_SIZE];
	size_t displaced; /* the size of the instructions that it damages */
	/* Does what the overwritten instructions did, and goes on after them.
	 */
	uint8_t trampoline[MAX_TRAMPOLINE_SIZE];
};

/*
 * Plans a jump to a stub at `stub`, which the trampoline will directly follow.
 * Returns NULL, or why the entry cannot be patched.
 */
const char *entry_patch_plan(const struct code *code, uintptr_t stub,
                             struct entry_patch *patch);

/* The same for a loaded function that only returns. False if it does more. */
bool empty_patch_plan(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch);

#endif
