#include "markers/stacks/stack_record.h"

#include "format/stack_records.h"
#include "markers/base/host.h"

#include <link.h>
#include <string.h>
#include <sys/stat.h>

enum {
	NO_FILE = UINT8_MAX,
	FILES_SIZE = 16 << 10,
};

/* Static, since the spawning thread's stack may be small. */
static struct draft {
	const uintptr_t *calls;
	size_t count;
	struct pt_frame frames[PT_MAX_FRAMES];
	uint8_t file_count;
	size_t files_size;
	char files[FILES_SIZE];
} draft;

static struct PT_PACKED {
	struct pt_header header;
	struct pt_stack stack;
	char rest[sizeof draft.frames + sizeof draft.files];
} record;

static bool holds_code(const struct dl_phdr_info *object, uintptr_t address)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
		    address - object->dlpi_addr - segment->p_vaddr <
		            segment->p_memsz)
			return true;
	}
	return false;
}

static size_t padded(size_t size, size_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static void find_build_id(const char *notes, const ElfW(Phdr) * segment,
                          struct pt_code_file *file)
{
	size_t alignment = segment->p_align == 8 ? 8 : 4;

	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
		const ElfW(Nhdr) *note = (const void *)(notes + at);
		size_t text =
			padded(at + sizeof *note + note->n_namesz, alignment);

		at = padded(text + note->n_descsz, alignment);
		if (at > padded(segment->p_memsz, alignment) ||
		    note->n_type != NT_GNU_BUILD_ID ||
		    note->n_namesz != sizeof ELF_NOTE_GNU ||
		    memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
			continue;
		file->build_id_size = note->n_descsz < PT_MAX_BUILD_ID
		                              ? note->n_descsz
		                              : PT_MAX_BUILD_ID;
		memcpy(file->build_id, notes + text, file->build_id_size);
	}
}

static struct pt_code_file identify(const struct dl_phdr_info *object)
{
	const char *path =
		*object->dlpi_name ? object->dlpi_name : "/proc/self/exe";
	struct pt_code_file file = { 0 };
	struct stat status;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_NOTE)
			find_build_id((const char *)(object->dlpi_addr +
			                             segment->p_vaddr),
			              segment, &file);
	}
	if (file.build_id_size == 0 && stat(path, &status) == 0)
		file.modified_ns =
			status.st_mtim.tv_sec * UINT64_C(1000000000) +
			status.st_mtim.tv_nsec;
	return file;
}

static uint8_t add_file(const struct dl_phdr_info *object)
{
	struct pt_code_file file = identify(object);
	size_t path_size = strlen(object->dlpi_name) + 1;

	if (sizeof file + path_size > FILES_SIZE - draft.files_size)
		return NO_FILE;
	memcpy(mempcpy(draft.files + draft.files_size, &file, sizeof file),
	       object->dlpi_name, path_size);
	draft.files_size += sizeof file + path_size;
	return draft.file_count++;
}

static int resolve_calls(struct dl_phdr_info *object, size_t size,
                         void *context)
{
	uint8_t file = NO_FILE;

	(void)size, (void)context;
	if (holds_code(object, (uintptr_t)stack_record) ||
	    holds_code(object, (uintptr_t)host->append))
		return 0;
	for (size_t i = 0; i < draft.count; i++) {
		if (!holds_code(object, draft.calls[i]))
			continue;
		if (file == NO_FILE)
			file = add_file(object);
		draft.frames[i] =
			(struct pt_frame){ draft.calls[i] - object->dlpi_addr,
			                   file };
	}
	return 0;
}

static void append_draft(uint64_t spawn_ns)
{
	char *next = record.rest;

	record.stack = (struct pt_stack){
		.stamp = { host->process_id(), spawn_ns },
		.file_count = draft.file_count,
	};
	for (size_t i = 0; i < draft.count; i++) {
		if (draft.frames[i].file == NO_FILE)
			continue;
		next = mempcpy(next, &draft.frames[i], sizeof *draft.frames);
		record.stack.frame_count++;
	}
	next = mempcpy(next, draft.files, draft.files_size);

	size_t size = next - (char *)&record;
	pt_seal((struct pt_header *)&record, PT_STACK,
	        size - sizeof record.header);
	host->append(&record, size);
}

void stack_record(uint64_t spawn_ns, const uintptr_t *calls, size_t count)
{
	draft.calls = calls;
	draft.count = count;
	draft.file_count = 0;
	draft.files_size = 0;
	for (size_t i = 0; i < count; i++)
		draft.frames[i].file = NO_FILE;
	dl_iterate_phdr(resolve_calls, NULL);
	if (draft.file_count > 0)
		append_draft(spawn_ns);
}
