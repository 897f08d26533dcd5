#ifndef PT_SESSION_ELF_H
#define PT_SESSION_ELF_H

#include "session/target.h"

#include <elf.h>

/* False in a 32-bit library that was built to accompany a 64-bit one. */
#ifdef PT_COMPANION
#define NARROW_SYSTEM false
#else
#define NARROW_SYSTEM (sizeof(long) == 4)
#endif

/* The start of a file: enough for the usual program headers. */
union file_head {
	char text[1024];
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

/*
 * Sets the target's `narrow`, `barrier` and `sanitizer` if `head`, the first
 * `size` bytes of `fd`, is an ELF program's. Overwrites `head`.
 */
void elf_inspect(struct target *target, int fd, union file_head *head,
                 size_t size);

#endif
