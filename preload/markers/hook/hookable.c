#include "markers/hook/hookable.h"

#include <fnmatch.h>
#include <string.h>

#define RETURNS_TWICE "it can return twice"
#define SEES_CALLER "what it does depends on who calls it"
#define NOT_CALLED "it is not called as a function is"

/* Globs for names without their leading underscores. */
static const struct {
	const char *name;
	const char *reason;
} unhookable[] = {
	{ "setjmp", RETURNS_TWICE },
	{ "sigsetjmp", RETURNS_TWICE },
	{ "savectx", RETURNS_TWICE },
	{ "getcontext", RETURNS_TWICE },
	{ "swapcontext", RETURNS_TWICE },
	{ "vfork", RETURNS_TWICE },
	{ "libc_vfork", RETURNS_TWICE },
	{ "syscall", RETURNS_TWICE },
	{ "interceptor_*setjmp", RETURNS_TWICE },
	{ "interceptor_vfork", RETURNS_TWICE },
	{ "ITM_beginTransaction", RETURNS_TWICE },
	{ "U*_getcontext*", RETURNS_TWICE },
	{ "dlopen", SEES_CALLER },
	{ "dlmopen", SEES_CALLER },
	{ "dlsym", SEES_CALLER },
	{ "dlvsym", SEES_CALLER },
	{ "dl_iterate_phdr", SEES_CALLER },
	{ "backtrace", SEES_CALLER },
	{ "mcount", SEES_CALLER },
	{ "fentry__", SEES_CALLER },
	{ "Unwind_*", SEES_CALLER },
	{ "uw_*", SEES_CALLER },
	{ "unw_*", SEES_CALLER },
	{ "restore_rt", NOT_CALLED },
	{ "start_context", NOT_CALLED },
	{ "morestack*", NOT_CALLED },
	{ "rust_probestack", NOT_CALLED },
	{ "zig_probe_stack", NOT_CALLED },
	{ "x86_*_thunk*", NOT_CALLED },
	{ "llvm_retpoline_*", NOT_CALLED },
	{ "OUTLINED_FUNCTION_*", NOT_CALLED },
	/* GHC's and OCaml's code has conventions of its own. */
	{ "stg_*", NOT_CALLED },
	{ "StgReturn", NOT_CALLED },
	{ "caml[A-Z]*", NOT_CALLED },
};

/* It names parts of GHC's runtime. One file is asked about many times over. */
static bool is_haskell(const struct elf_file *file)
{
	static const char sign[] = "\0stg_";
	static Elf64_Ehdr asked;
	static bool answer;

	if (memcmp(&asked, file->header, sizeof asked) != 0) {
		asked = *file->header;
		answer = memmem(file->data, file->size, sign, sizeof sign - 1);
	}
	return answer;
}

static bool ends_with(const char *name, const char *end)
{
	const char *last = strrchr(name, *end);

	return last && strcmp(last, end) == 0;
}

const char *refuse_call(const struct elf_file *file,
                        const struct elf_function *function)
{
	const char *name = function->name + strspn(function->name, "_");

	for (size_t i = 0; i < sizeof unhookable / sizeof *unhookable; i++) {
		if (*name == *unhookable[i].name &&
		    fnmatch(unhookable[i].name, name, 0) == 0)
			return unhookable[i].reason;
	}
	if (function->address == file->header->e_entry)
		return NOT_CALLED;
	if ((ends_with(name, "_info") || ends_with(name, "_slow")) &&
	    is_haskell(file))
		return "it is Haskell code, which never returns as C does";
	if (strchr(name, '.') && elf_has_section(file, ".go.buildinfo"))
		return "it is Go code, whose stack moves";
	return NULL;
}

const char *refuse_patch(const struct elf_file *file,
                         const struct elf_function *function, uintptr_t loaded,
                         uintptr_t stub, struct entry_patch *patch)
{
	const Elf64_Phdr *segment = elf_code_segment(file, function->address);

	if (function->indirect)
		return "it is an IFUNC, chosen at load time";
	if (!segment)
		return "it is not among the file's code";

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
