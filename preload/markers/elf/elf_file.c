#include "markers/elf/elf_file.h"

#include "markers/base/machine.h"
#include "sys/kernel.h"

#include <string.h>
#include <sys/mman.h>

const void *elf_bytes(const struct elf_file *file, uint64_t offset,
                      uint64_t size)
{
	return offset <= file->size && size <= file->size - offset
	               ? file->data + offset
	               : NULL;
}

static const void *header_table(const struct elf_file *file, uint64_t offset,
                                size_t count, size_t size)
{
	return count && offset % 8 == 0 ? elf_bytes(file, offset, count * size)
	                                : NULL;
}

const char *elf_file_view(struct elf_file *file, const void *data, size_t size)
{
	const Elf64_Ehdr *header = data;

	*file = (struct elf_file){ .data = data,
		                   .size = size,
		                   .header = header };
	if (size < sizeof *header || memcmp(data, ELFMAG, SELFMAG) != 0)
		return "it is not an ELF file";
	if (header->e_ident[EI_CLASS] != ELFCLASS64 ||
	    header->e_machine != MACHINE)
		return "it is for another architecture";
	if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
		return "it is neither a program nor a shared library";

	file->segments = header_table(file, header->e_phoff, header->e_phnum,
	                              sizeof(Elf64_Phdr));
	file->sections = header_table(file, header->e_shoff, header->e_shnum,
	                              sizeof(Elf64_Shdr));
	file->section_count = file->sections ? header->e_shnum : 0;
	if (!file->segments || (header->e_shnum && !file->sections))
		return "it is truncated or damaged";
	return NULL;
}

static const char *map_file(struct elf_file *file, int descriptor)
{
	struct stat status;

	if (sys_stat(descriptor, "", &status, AT_EMPTY_PATH) < 0 ||
	    !S_ISREG(status.st_mode) || status.st_size == 0)
		return "it is not an ELF file";

	long data = SYSCALL(SYS_mmap, NULL, status.st_size, PROT_READ,
	                    MAP_PRIVATE, descriptor, 0);
	if (data < 0)
		return "there is no address space to read it in";

	const char *problem =
		elf_file_view(file, (void *)data, (size_t)status.st_size);
	if (problem)
		elf_file_close(file);
	return problem;
}

const char *elf_file_open(struct elf_file *file, const char *path)
{
	int descriptor = sys_open(AT_FDCWD, path, O_RDONLY);

	if (descriptor < 0)
		return "it cannot be opened";

	const char *problem = map_file(file, descriptor);
	sys_close(descriptor);
	return problem;
}

void elf_file_close(struct elf_file *file)
{
	SYSCALL(SYS_munmap, file->data, file->size);
}

bool elf_has_section(const struct elf_file *file, const char *name)
{
	size_t size = strlen(name) + 1;

	if (file->header->e_shstrndx >= file->section_count)
		return false;

	uint64_t names = file->sections[file->header->e_shstrndx].sh_offset;
	for (size_t i = 0; i < file->section_count; i++) {
		const char *found = elf_bytes(
			file, names + file->sections[i].sh_name, size);
		if (found && memcmp(found, name, size) == 0)
			return true;
	}
	return false;
}

const Elf64_Phdr *elf_segment(const struct elf_file *file, uint32_t type)
{
	for (size_t i = 0; i < file->header->e_phnum; i++) {
		if (file->segments[i].p_type == type)
			return &file->segments[i];
	}
	return NULL;
}

const Elf64_Phdr *elf_code_segment(const struct elf_file *file,
                                   uint64_t address)
{
	for (size_t i = 0; i < file->header->e_phnum; i++) {
		const Elf64_Phdr *segment = &file->segments[i];

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
		    address - segment->p_vaddr < segment->p_filesz &&
		    elf_bytes(file, segment->p_offset, segment->p_filesz))
			return segment;
	}
	return NULL;
}
