#include "format/listing.h"

#include "markers/refusals.h"

struct lister {
	const struct elf_file *file;
	bool is_program;
	const struct pt_listing *listing;
};

static bool judge(const struct elf_function *function, size_t pattern,
                  void *data)
{
	const struct lister *lister = data;
	const struct pt_listing *listing = lister->listing;
	struct pt_function verdict = { .symbol = function->name };
	struct entry_patch patch;

	(void)pattern;
	if (!listing->wants(function->name, listing->context))
		return true;
	verdict.obstacle = refuse_call(lister->file, function);
	if (!verdict.obstacle) {
		verdict.obstacle =
			refuse_patch(lister->file, function, 0, 0, &patch);
		verdict.by_plt = function->exported && !lister->is_program;
	}
	listing->visit(&verdict, listing->context);
	return true;
}

__attribute__((visibility("default")))
pt_list_functions phasetrace_list_functions;

const char *phasetrace_list_functions(const char *path, bool is_program,
                                      const struct pt_listing *listing)
{
	static const char *const everything = "*";
	struct elf_file file;
	struct lister lister = { &file, is_program, listing };
	const char *problem = elf_file_open(&file, path);

	if (problem)
		return problem;
	if (is_program && !elf_has_segment(&file, PT_INTERP))
		problem = "it is statically linked, so nothing can be loaded into it";
	else
		elf_functions_each(&file, &everything, 1, judge, &lister);
	elf_file_close(&file);
	return problem;
}
