#include "markers/hook/plt.h"

#include "markers/base/machine.h"
#include "markers/elf/objects.h"
#include "sys/kernel.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	VERSION_INDEX_MASK = 0x7fff
};

struct imports {
	const Elf64_Rela *relocations;
	size_t count;
	const Elf64_Sym *symbols;
	const char *names;
	const Elf64_Half *versions;
	const Elf64_Verneed *needs;
};

/* The loader has relocated some of these entries, and not others. */
static const void *dynamic_pointer(const struct object *object,
                                   const Elf64_Dyn *entry)
{
	uintptr_t value = entry->d_un.d_ptr;

	return (void *)(value < object->bias ? value + object->bias : value);
}

static struct imports imports_of(const struct object *object, bool in_plt)
{
	const Elf64_Phdr *dynamic = object_segment(object, PT_DYNAMIC);
	const Elf64_Dyn *entry =
		dynamic ? (void *)(object->bias + dynamic->p_vaddr) : NULL;
	struct imports imports = { 0 };

	for (; entry && entry->d_tag != DT_NULL; entry++) {
		const void *pointer = dynamic_pointer(object, entry);

		if (entry->d_tag == (in_plt ? DT_JMPREL : DT_RELA))
			imports.relocations = pointer;
		else if (entry->d_tag == (in_plt ? DT_PLTRELSZ : DT_RELASZ))
			imports.count = entry->d_un.d_val / sizeof(Elf64_Rela);
		else if (entry->d_tag == DT_SYMTAB)
			imports.symbols = pointer;
		else if (entry->d_tag == DT_STRTAB)
			imports.names = pointer;
		else if (entry->d_tag == DT_VERSYM)
			imports.versions = pointer;
		else if (entry->d_tag == DT_VERNEED)
			imports.needs = pointer;
	}
	if (!imports.relocations || !imports.symbols || !imports.names)
		imports.count = 0;
	return imports;
}

static const void *skip(const void *entry, size_t offset)
{
	return offset ? (const char *)entry + offset : NULL;
}

static const char *version_needed(const struct imports *imports, size_t symbol)
{
	if (!imports->versions)
		return NULL;

	unsigned index = imports->versions[symbol] & VERSION_INDEX_MASK;
	for (const Elf64_Verneed *need = imports->needs; need;
	     need = skip(need, need->vn_next)) {
		for (const Elf64_Vernaux *version = skip(need, need->vn_aux);
		     version; version = skip(version, version->vna_next)) {
			if (version->vna_other == index)
				return imports->names + version->vna_name;
		}
	}
	return NULL;
}

static void *resolve(const char *name, const char *version)
{
	void *found = version ? dlvsym(RTLD_DEFAULT, name, version)
	                      : dlsym(RTLD_DEFAULT, name);

	if (!found)
		dlerror();
	return found;
}

void *plt_target(const struct symbol *symbol)
{
	void *target =
		symbol->function->exported ? resolve(symbol->name, NULL) : NULL;

	if (symbol->function->indirect
	            ? object_holds(symbol->object, (uintptr_t)target)
	            : target == symbol->address)
		return target;
	return NULL;
}

/* The loader protects only the whole pages of that segment. */
static bool is_protected(const struct object *object, uintptr_t page,
                         uintptr_t page_size)
{
	const Elf64_Phdr *relro = object_segment(object, PT_GNU_RELRO);
	uintptr_t start = relro ? object->bias + relro->p_vaddr : 0;

	return relro && page >= (start & -page_size) &&
	       page < ((start + relro->p_memsz) & -page_size);
}

static bool write_slot(const struct object *object, const void **slot,
                       const void *stub)
{
	uintptr_t size = (uintptr_t)getpagesize(),
		  page = (uintptr_t)slot & -size;
	bool protected = is_protected(object, page, size);

	if (protected &&
	    SYSCALL(SYS_mprotect, page, size, PROT_READ | PROT_WRITE) < 0)
		return false;
	__atomic_store_n(slot, stub, __ATOMIC_RELEASE);
	if (protected)
		SYSCALL(SYS_mprotect, page, size, PROT_READ);
	return true;
}

static bool redirect_in(const struct object *object, bool in_plt,
                        const char *name, const void *target, const void *stub)
{
	struct imports imports = imports_of(object, in_plt);
	bool redirected = false;

	for (size_t i = 0; i < imports.count; i++) {
		const Elf64_Rela *relocation = &imports.relocations[i];
		size_t symbol = ELF64_R_SYM(relocation->r_info);
		const void **slot =
			(void *)(object->bias + relocation->r_offset);

		if (ELF64_R_TYPE(relocation->r_info) !=
		            (in_plt ? PLT_RELOCATION : GOT_RELOCATION) ||
		    strcmp(imports.names + imports.symbols[symbol].st_name,
		           name) != 0)
			continue;
		/* Until its first call, a slot leads back into its own PLT. */
		if (*slot == target ||
		    (object_holds(object, (uintptr_t)*slot) &&
		     resolve(name, version_needed(&imports, symbol)) == target))
			redirected |= write_slot(object, slot, stub);
	}
	return redirected;
}

static bool redirect(bool in_plt, const char *name, const void *target,
                     const void *stub)
{
	bool redirected = false;

	for (const struct object *object = loaded_objects; object;
	     object = object->next) {
		if (!object->is_ours)
			redirected |=
				redirect_in(object, in_plt, name, target, stub);
	}
	return redirected;
}

bool plt_redirect(const char *name, const void *target, const void *stub)
{
	return redirect(true, name, target, stub);
}

bool got_redirect(const char *name, const void *target, const void *stub)
{
	return redirect(false, name, target, stub);
}
