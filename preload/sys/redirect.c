#include "sys/redirect.h"

#include "sys/kernel.h"
#include "sys/real.h"
#include "sys/startup.h"

#include <link.h>
#include <sys/mman.h>

#if defined __x86_64__
#define FILLS_GOT(type)                                                        \
	((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined __aarch64__
#define FILLS_GOT(type)                                                        \
	((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#else
#define FILLS_GOT(type) ((void)(type), false)
#endif

struct importer {
	replacement_finder *find;
	uintptr_t base;
	/* The pages that the loader made read-only after relocating them. */
	uintptr_t relro_start;
	uintptr_t relro_end;
	uintptr_t tags[DT_JMPREL + 1];
};

/* Only some loaders relocate the addresses in the dynamic section. */
static void *address_of(const struct importer *object, int tag)
{
	uintptr_t address = object->tags[tag];

	return (void *)(address < object->base ? address + object->base
	                                       : address);
}

static void fill_slot(const struct importer *object, uintptr_t slot,
                      void *function)
{
	uintptr_t page = slot & -startup.page_size;
	bool protected =
		slot >= object->relro_start && slot < object->relro_end;

	if (protected && SYSCALL(SYS_mprotect, page, startup.page_size,
	                         PROT_READ | PROT_WRITE) < 0)
		return;
	*(void **)slot = function;
	if (protected)
		SYSCALL(SYS_mprotect, page, startup.page_size, PROT_READ);
}

static void redirect_table(const struct importer *object, int table_tag,
                           int size_tag)
{
	const Elf64_Rela *table = address_of(object, table_tag);
	const Elf64_Sym *symbols = address_of(object, DT_SYMTAB);
	const char *names = address_of(object, DT_STRTAB);

	for (size_t i = 0; i < object->tags[size_tag] / sizeof *table; i++) {
		if (!FILLS_GOT(ELF64_R_TYPE(table[i].r_info)))
			continue;

		const Elf64_Sym *symbol =
			&symbols[ELF64_R_SYM(table[i].r_info)];
		void *function = symbol->st_shndx == SHN_UNDEF
		                         ? object->find(names + symbol->st_name)
		                         : NULL;
		if (function)
			fill_slot(object,
			          object->base + (uintptr_t)table[i].r_offset,
			          function);
	}
}

static int redirect_object(struct dl_phdr_info *info, size_t size, void *find)
{
	struct importer object = { find, .base = info->dlpi_addr };
	const ElfW(Dyn) *entry = NULL;

	(void)size;
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = object.base + segment->p_vaddr;

		if (segment->p_type == PT_DYNAMIC)
			entry = (const void *)start;
		if (segment->p_type == PT_GNU_RELRO) {
			object.relro_start = start & -startup.page_size;
			object.relro_end =
				(start + segment->p_memsz) & -startup.page_size;
		}
	}
	for (; entry && entry->d_tag; entry++) {
		if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL)
			object.tags[entry->d_tag] = entry->d_un.d_val;
	}
	redirect_table(&object, DT_RELA, DT_RELASZ);
	if (object.tags[DT_PLTREL] == DT_RELA)
		redirect_table(&object, DT_JMPREL, DT_PLTRELSZ);
	return 0;
}

void redirect_imports(replacement_finder *find)
{
	LIBC(dl_iterate_phdr)(redirect_object, find);
}
