#ifndef PT_MARKERS_HOOK_CODE_MEMORY_H
#define PT_MARKERS_HOOK_CODE_MEMORY_H

/* Writing to code. It stays executable throughout: other threads may be in it.
 */

#include "markers/hook/patch.h"

enum {
	CODE_SLOT_SIZE = STUB_SIZE + MAX_TRAMPOLINE_SIZE
};

/* The next free slot within a short jump of `address`, writable; or NULL. */
uint8_t *code_slot_near(uintptr_t address);

/* Marks that slot, now filled, as used. */
void code_slot_keep(uint8_t *slot);

/* Makes a stretch of an object's code writable. Returns false if it may not. */
bool code_unlock(uintptr_t start, size_t size, int usual_protection);

/* Takes back the right to write, which lasts over many patches for speed. */
void code_seal(void);

#endif
