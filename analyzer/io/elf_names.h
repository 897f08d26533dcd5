#ifndef PT_IO_ELF_NAMES_H
#define PT_IO_ELF_NAMES_H

/* Finds the functions that addresses in a program or a library belong to. */

#include "base/pool.h"

#include <stdbool.h>
#include <stdint.h>

/* One build of a file. */
struct elf_build {
	const char *path;
	const uint8_t *id; /* may be just the start of a long one */
	size_t id_size;
	uint64_t modified_ns; /* compared if there is no id */
};

struct named_address {
	uint64_t address;
	const char *name; /* demangled; stays NULL where there is no symbol */
};

/*
 * Names addresses, which are in ascending order, from the file's symbols or
 * from the debug file that is installed for its id. Returns false if that build
 * of it cannot be read, or not within the budget of disk_budget.h.
 */
bool elf_name_addresses(const struct elf_build *build,
                        struct named_address *addresses, size_t count,
                        struct pool *names);

#endif
