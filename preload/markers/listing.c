/* Tells `phasetrace markers` which functions of a file can be hooked. */

#include "format/listing.h"

#include "markers/hook/hookable.h"

#include <string.h>

struct lister {
	const struct elf_file *file;
	bool is_program;
	const struct pt_listing *listing;
};

static bool check_function(const struct elf_function *function, size_t pattern,
                           void *data)
{
	const struct lister *lister = data;
	const struct pt_listing *listing = lister->listing;
	struct pt_function result = { .symbol = function->name };
	struct entry_patch patch;

	(void)pattern;
	if (!listing->wants(function->name, listing->context))
		return true;
	result.refusal = why_unhookable(lister->file, function);
	if (!result.refusal) {
		result.refusal =
			why_unpatchable(lister->file, function, 0, 0, &patch);
		result.by_plt = function->exported && !lister->is_program;
	}
	listing->visit(&result, listing->context);
	return true;
}

static bool is_program(const struct elf_file *file)
{
	const Elf64_Phdr *segment = elf_segment(file, PT_DYNAMIC);
	const Elf64_Dyn *entries =
		segment && segment->p_offset % sizeof(Elf64_Addr) == 0
			? elf_bytes(file, segment->p_offset, segment->p_filesz)
			: NULL;

	for (size_t i = 0; entries && i < segment->p_filesz / sizeof *entries;
	     i++) {
		if (entries[i].d_tag == DT_FLAGS_1 &&
		    entries[i].d_un.d_val & DF_1_PIE)
			return true;
	}
	return file->header->e_type == ET_EXEC;
}

static const char *why_untraceable(const struct elf_file *file)
{
	static const char musl[] = "ld-musl";
	const Elf64_Phdr *segment = elf_segment(file, PT_INTERP);

	if (!segment)
		return "it is statically linked, so nothing can be loaded into "
		       "it";

	const char *loader =
		elf_bytes(file, segment->p_offset, segment->p_filesz);
	if (loader && memmem(loader, segment->p_filesz, musl, sizeof musl - 1))
		return "it uses musl, and markers need glibc";
	return NULL;
}

pt_list_functions phasetrace_list_functions
	__attribute__((visibility("default")));

const char *phasetrace_list_functions(const char *path,
                                      const struct pt_listing *listing)
{
	static const char *const everything = "*";
	struct elf_file file;
	const char *problem = elf_file_open(&file, path);

	if (problem)
		return problem;

	struct lister lister = { &file, is_program(&file), listing };
	if (lister.is_program)
		problem = why_untraceable(&file);
	if (!problem)
		elf_functions_each(&file, &everything, 1, check_function,
		                   &lister);
	elf_file_close(&file);
	return problem;
}
