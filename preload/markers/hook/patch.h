#ifndef PT_MARKERS_HOOK_PATCH_H
#define PT_MARKERS_HOOK_PATCH_H

/* Machine code for hooks. Each architecture's subdirectory implements this. */

#include "markers/base/machine.h"

enum {
	STUB_SIZE = 32,
	MAX_TRAMPOLINE_SIZE = 48,
#ifdef __x86_64__
	JUMP_SIZE = 5,
	JUMP_RANGE_BITS = 31,
#else
	JUMP_SIZE = 4,
	JUMP_RANGE_BITS = 27,
#endif
};

/*
 * Loads the disassembler now, rather than in the first entry_patch_plan().
 * Returns NULL, or why no function can be patched.
 */
const char *patching_prepare(void);

void stub_write(uint8_t stub[STUB_SIZE], const struct site *site);

/* A function's bytes, and the address at which they run. */
struct code {
	const uint8_t *bytes;
	uintptr_t address;
	size_t size;
	size_t readable; /* `size` plus the bytes after the function */
};

/* How to take over a function's entry. */
struct entry_patch {
	uint8_t jump[JUMP_SIZE];
	size_t displaced; /* the size of the overwritten instructions */
	/* Runs the overwritten instructions, then jumps back after them. */
	uint8_t trampoline[MAX_TRAMPOLINE_SIZE];
};

/*
 * Plans a jump to a stub at `stub`, which the trampoline will directly follow.
 * Returns NULL, or why the entry cannot be patched.
 */
const char *entry_patch_plan(const struct code *code, uintptr_t stub,
                             struct entry_patch *patch);

/* The same for a loaded function that is only `ret`. False for any other. */
bool empty_patch_plan(uintptr_t entry, uintptr_t stub,
                      struct entry_patch *patch);

#endif
