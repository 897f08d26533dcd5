#ifndef PT_MARKERS_HOOK_CODE_MEMORY_H
#define PT_MARKERS_HOOK_CODE_MEMORY_H

/* Makes code writable. It stays executable, since other threads may run it. */

#include "markers/hook/patch.h"

enum {
	CODE_SLOT_SIZE = STUB_SIZE + MAX_TRAMPOLINE_SIZE
};

/* The next free slot within a short jump of `address`, writable; or NULL. */
uint8_t *code_slot_near(uintptr_t address);

/* Marks that slot, now filled, as used. */
void code_slot_keep(uint8_t *slot);

/* Makes a range of an object's code writable. Returns false if not allowed. */
bool code_unprotect(uintptr_t start, size_t size, int protection);

/* Write-protects it all again. For speed, call it once after many patches. */
void code_protect(void);

#endif
