#include "markers/hook/hookable.h"

#include <fnmatch.h>
#include <string.h>

/* Globs for names without their leading underscores. */
/* clang-format off */
static const char *const return_twice[] = {
	"setjmp", "sigsetjmp", "savectx", "getcontext", "swapcontext", "vfork",
	"libc_vfork", "syscall", "interceptor_*setjmp", "interceptor_vfork",
	"ITM_beginTransaction", "U*_getcontext*", NULL
};
static const char *const inspect_caller[] = {
	"dlopen", "dlmopen", "dlsym", "dlvsym", "dl_iterate_phdr", "backtrace",
	"mcount", "fentry__", "Unwind_*", "uw_*", "unw_*", NULL
};
/* The last four are code of GHC, OCaml and V8. */
static const char *const special_convention[] = {
	"restore_rt", "start_context", "morestack*", "rust_probestack",
	"zig_probe_stack", "x86_*_thunk*", "llvm_retpoline_*",
	"OUTLINED_FUNCTION_*", "stg_*", "StgReturn", "caml[A-Z]*",
	"Builtins_*", NULL
};
/* clang-format on */

static bool is_listed(const char *name, const char *const *globs)
{
	while (*globs && (*name != **globs || fnmatch(*globs, name, 0) != 0))
		globs++;
	return *globs != NULL;
}

/* Looks for a symbol of GHC's runtime, and caches the last file's answer. */
static bool is_haskell(const struct elf_file *file)
{
	static const char prefix[] = "\0stg_";
	static Elf64_Ehdr cached;
	static bool answer;

	if (memcmp(&cached, file->header, sizeof cached) != 0) {
		cached = *file->header;
		answer = memmem(file->data, file->size, prefix,
		                sizeof prefix - 1);
	}
	return answer;
}

static bool ends_with(const char *name, const char *end)
{
	const char *last = strrchr(name, *end);

	return last && strcmp(last, end) == 0;
}

const char *why_unhookable(const struct elf_file *file,
                           const struct elf_function *function)
{
	const char *name = function->name + strspn(function->name, "_");

	if (is_listed(name, return_twice))
		return "it can return twice";
	if (is_listed(name, inspect_caller))
		return "what it does depends on who calls it";
	if (is_listed(name, special_convention) ||
	    function->address == file->header->e_entry)
		return "it does not follow the C calling convention";
	if ((ends_with(name, "_info") || ends_with(name, "_slow")) &&
	    is_haskell(file))
		return "it is Haskell code, which does not return like C code";
	if (strchr(name, '.') && elf_has_section(file, ".go.buildinfo"))
		return "it is Go code, whose stack moves";
	return NULL;
}

const char *why_unpatchable(const struct elf_file *file,
                            const struct elf_function *function,
                            uintptr_t loaded, uintptr_t stub,
                            struct entry_patch *patch)
{
	const Elf64_Phdr *segment = elf_code_segment(file, function->address);

	if (function->indirect)
		return "it is an IFUNC, chosen at load time";
	if (!segment)
		return "it is not in an executable segment";

	uint64_t offset = function->address - segment->p_vaddr;
	struct code code = {
		.bytes = (const uint8_t *)file->data + segment->p_offset +
		         offset,
		.address = loaded ? loaded : function->address,
		.size = function->size,
		.readable = segment->p_filesz - offset,
	};
	if (code.size == 0 || code.size > code.readable)
		return "its size is unknown";

	const char *reason =
		entry_patch_plan(&code, stub ? stub : code.address, patch);
	if (!reason && loaded &&
	    memcmp((void *)loaded, code.bytes, patch->displaced) != 0)
		return "a debugger or another tool has changed its entry";
	return reason;
}
