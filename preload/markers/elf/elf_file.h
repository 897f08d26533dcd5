#ifndef PT_MARKERS_ELF_ELF_FILE_H
#define PT_MARKERS_ELF_ELF_FILE_H

/* Reads an ELF file's functions. Tolerates damaged files, and uses no heap. */

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WILDCARDS "*?["

struct elf_file {
	const char *data;
	size_t size;
	const Elf64_Ehdr *header;
	const Elf64_Phdr *segments; /* at least one */
	const Elf64_Shdr *sections;
	size_t section_count;
};

/* Both return NULL, or why the file is not a native program or library. */
const char *elf_file_view(struct elf_file *file, const void *data, size_t size);
const char *elf_file_open(struct elf_file *file, const char *path);

/* Only for a file from elf_file_open(). */
void elf_file_close(struct elf_file *file);

/* The bytes at `offset`, or NULL if they reach past the end of the file. */
const void *elf_bytes(const struct elf_file *file, uint64_t offset,
                      uint64_t size);

bool elf_has_section(const struct elf_file *file, const char *name);

/* Its first segment of that type, or NULL. */
const Elf64_Phdr *elf_segment(const struct elf_file *file, uint32_t type);

/* The executable segment that holds a linked address, or NULL. */
const Elf64_Phdr *elf_code_segment(const struct elf_file *file,
                                   uint64_t address);

struct elf_function {
	const char *name;
	uint64_t address; /* as linked */
	uint64_t size;
	bool indirect; /* an IFUNC */
	bool exported;
};

/* Returns false to stop the search. */
typedef bool elf_visitor(const struct elf_function *function, size_t pattern,
                         void *context);

/*
 * Visits the functions that match each name or glob, those of .dynsym first,
 * but not their .cold and .warm parts. Returns false if it was stopped.
 */
bool elf_functions_each(const struct elf_file *file,
                        const char *const *patterns, size_t count,
                        elf_visitor *visit, void *context);

#endif
