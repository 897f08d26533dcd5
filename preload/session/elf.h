#ifndef PT_SESSION_ELF_H
#define PT_SESSION_ELF_H

/* Reads from an ELF program's headers whether it can load the library. */

#include "session/target.h"

#include <elf.h>

/* Whether native programs are ELF32. False in libphasetrace32.so. */
#ifdef PT_COMPANION
#define SYSTEM_IS_ELF32 false
#else
#define SYSTEM_IS_ELF32 (sizeof(long) == 4)
#endif

/* The start of a file: enough for the usual program headers. */
union file_head {
	char text[1024];
	Elf32_Ehdr elf32;
	Elf64_Ehdr elf64;
};

/*
 * Sets the target's `elf32`, `opaque_cause` and `sanitizer` if `head`, the
 * first `size` bytes of `fd`, belongs to an ELF program. Overwrites `head`.
 */
void elf_inspect(struct target *target, int fd, union file_head *head,
                 size_t size);

#endif
