#include "markers/hook/hookable.h"

#include "markers/elf/eh_frame_hdr.h"

#include <fnmatch.h>
#include <string.h>

/* Start-up code and the PLT alone give a file fewer unwind entries. */
enum {
	MANY_UNWIND_ENTRIES = 32
};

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
/* The last three are code of GHC and OCaml. */
static const char *const special_convention[] = {
	"restore_rt", "start_context", "morestack*", "rust_probestack",
	"zig_probe_stack", "x86_*_thunk*", "llvm_retpoline_*",
	"OUTLINED_FUNCTION_*", "stg_*", "StgReturn", "caml[A-Z]*", NULL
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

/*
 * Compilers give every function an unwind entry, unless told to give none. So
 * in a file with many entries, a function without one came from elsewhere, such
 * as V8's code generator.
 */
static bool lacks_usual_unwind_entry(const struct elf_file *file,
                                     uint64_t address)
{
	const Elf64_Phdr *segment = elf_segment(file, PT_GNU_EH_FRAME);
	const struct eh_frame_hdr *header =
		segment && segment->p_offset % _Alignof(struct eh_frame_hdr) ==
					0
			? elf_bytes(file, segment->p_offset, sizeof *header)
			: NULL;

	if (!eh_frame_has_table(header) ||
	    header->fde_count < MANY_UNWIND_ENTRIES ||
	    !elf_bytes(file, segment->p_offset + sizeof *header,
	               header->fde_count * sizeof *header->table))
		return false;

	int64_t offset = (int64_t)(address - segment->p_vaddr);
	return eh_frame_find(header, offset).start != offset;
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
	if (lacks_usual_unwind_entry(file, function->address))
		return "it has no unwind information, so it may not be "
		       "ordinary "
		       "compiled code";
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
