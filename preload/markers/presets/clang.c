/* clang: LLVM's time profiler, as -ftime-trace would have it. */

#include "markers/presets/clang_source.h"
#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"

static const char *clang_object(void)
{
	return object_find("libclang*") ? "libclang*" : PROGRAM_OBJECT;
}

/* A driver that only links or starts other compilers needs no more hooks. */
static void compile_entered(struct call *call)
{
	call->scratch = llvm_profile_start("ExecuteCompiler");
	if (call->scratch && clang_headers_start(clang_object()))
		clang_templates_start(clang_object());
}

static void compile_left(struct call *call)
{
	if (call->scratch) {
		clang_headers_finish();
		clang_templates_finish();
	}
	llvm_profile_leave(call);
}

/* If the profiler were on outside this call, clang would write a file. */
static const struct hook compile = {
	.pattern =
		"_ZN5clang25ExecuteCompilerInvocationEPNS_16CompilerInstanceE",
	.enter = compile_entered,
	.leave = compile_left,
};

static const char *start(void)
{
	const char *reason = llvm_profile_prepare();

	if (reason)
		return reason;
	return hooks_install(clang_object(), &compile, 1) ? NULL
	                                                  : UNKNOWN_VERSION;
}

const struct preset preset_clang = {
	.programs =
		STRINGS("clang", "clang++", "clang-[0-9]*", "clang++-[0-9]*",
	                "*-clang", "*-clang++", "*-clang-[0-9]*"),
	.start = start,
};
