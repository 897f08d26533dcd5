#include "session/elf.h"

#include "sys/bytes.h"
#include "sys/kernel.h"

#include <link.h>

extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));

/* What we need from the program headers, ELF32 or ELF64. */
struct layout {
	bool has_interpreter;
	uint64_t dynamic_offset;
	uint64_t load_bias; /* file offset minus address */
};

/* What we need of the dynamic section. Offsets are 0 where there is none. */
struct dynamic {
	uint64_t strings;
	uint64_t first_needed;
	bool has_soname;
	bool has_preinit;
};

static bool is_supported(unsigned machine, bool elf32)
{
	unsigned own = __ehdr_start.e_machine;

	if (own == EM_X86_64 || (own == EM_386 && !SYSTEM_IS_ELF32))
		return machine == (elf32 ? EM_386 : EM_X86_64);
	return machine == own && elf32 == SYSTEM_IS_ELF32;
}

static Elf64_Phdr segment_at(const char *bytes, bool elf32)
{
	Elf64_Phdr elf64;
	Elf32_Phdr segment;

	if (!elf32) {
		__builtin_memcpy(&elf64, bytes, sizeof elf64);
		return elf64;
	}
	__builtin_memcpy(&segment, bytes, sizeof segment);
	return (Elf64_Phdr){ .p_type = segment.p_type,
		             .p_offset = segment.p_offset,
		             .p_vaddr = segment.p_vaddr };
}

/* Returns false if the headers reach beyond what was read. */
static bool read_layout(struct layout *layout, const union file_head *head,
                        size_t size, bool elf32)
{
	uint64_t offset = elf32 ? head->elf32.e_phoff : head->elf64.e_phoff;
	unsigned count = elf32 ? head->elf32.e_phnum : head->elf64.e_phnum;
	size_t stride = elf32 ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
	bool loaded = false;

	for (; count > 0; count--, offset += stride) {
		if (offset > size - stride)
			return false;

		Elf64_Phdr segment = segment_at(head->text + offset, elf32);
		if (segment.p_type == PT_INTERP)
			layout->has_interpreter = true;
		if (segment.p_type == PT_DYNAMIC)
			layout->dynamic_offset = segment.p_offset;
		if (segment.p_type == PT_LOAD && !loaded) {
			layout->load_bias = segment.p_offset - segment.p_vaddr;
			loaded = true;
		}
	}
	return true;
}

static Elf64_Dyn dynamic_entry_at(const char *bytes, bool elf32)
{
	Elf64_Dyn elf64;
	Elf32_Dyn entry;

	if (!elf32) {
		__builtin_memcpy(&elf64, bytes, sizeof elf64);
		return elf64;
	}
	__builtin_memcpy(&entry, bytes, sizeof entry);
	return (Elf64_Dyn){ entry.d_tag, { entry.d_un.d_val } };
}

static struct dynamic read_dynamic(int fd, const struct layout *layout,
                                   union file_head *space, bool elf32)
{
	long stride = elf32 ? sizeof(Elf32_Dyn) : sizeof(Elf64_Dyn);
	struct dynamic dynamic = { 0 };

	if (!layout->dynamic_offset)
		return dynamic;

	long size = sys_read_at(fd, space->text, sizeof space->text,
	                        (long)layout->dynamic_offset);
	for (long at = 0; at + stride <= size; at += stride) {
		Elf64_Dyn entry = dynamic_entry_at(space->text + at, elf32);
		if (entry.d_tag == DT_NULL)
			break;
		if (entry.d_tag == DT_STRTAB)
			dynamic.strings = entry.d_un.d_ptr + layout->load_bias;
		if (entry.d_tag == DT_NEEDED && !dynamic.first_needed)
			dynamic.first_needed = entry.d_un.d_val;
		dynamic.has_soname |= entry.d_tag == DT_SONAME;
		dynamic.has_preinit |= entry.d_tag == DT_PREINIT_ARRAY;
	}
	return dynamic;
}

/* AddressSanitizer is a program's first library, and starts from preinit. */
static void find_sanitizer(struct target *target, int fd,
                           const struct dynamic *dynamic)
{
	char name[sizeof target->sanitizer] = { 0 };

	sys_read_at(fd, name, sizeof name - 1,
	            (long)(dynamic->strings + dynamic->first_needed));
	if (after_prefix(name, "libasan.so") ||
	    after_prefix(name, "libclang_rt.asan"))
		put_text(target->sanitizer, name);
}

void elf_inspect(struct target *target, int fd, union file_head *head,
                 size_t size)
{
	struct layout layout = { 0 };

	if (size < sizeof head->elf64 || !after_prefix(head->text, ELFMAG))
		return;

	bool elf32 = head->text[EI_CLASS] == ELFCLASS32;
	target->elf32 = elf32;
	if (!is_supported(head->elf64.e_machine, elf32)) {
		target->opaque_cause = PT_FOREIGN;
		return;
	}

	bool complete = read_layout(&layout, head, size, elf32);
	struct dynamic dynamic = read_dynamic(fd, &layout, head, elf32);

	/* ld.so has no interpreter either, but it has a DT_SONAME. */
	if (complete && !layout.has_interpreter && !dynamic.has_soname)
		target->opaque_cause = PT_STATIC;
	else if (dynamic.has_preinit && dynamic.first_needed)
		find_sanitizer(target, fd, &dynamic);
}
