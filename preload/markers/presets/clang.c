/* clang: LLVM's time profiler, as -ftime-trace would have it. */

#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"

static void compile_entered(struct call *call)
{
	call->scratch = llvm_profile_start("ExecuteCompiler");
}

/* If the profiler were on outside this call, clang would write a file. */
static const struct hook compile = {
	.pattern =
		"_ZN5clang25ExecuteCompilerInvocationEPNS_16CompilerInstanceE",
	.enter = compile_entered,
	.leave = llvm_profile_leave,
};

static const char *start(void)
{
	const char *reason = llvm_profile_prepare();

	if (reason)
		return reason;
	const char *clang =
		object_find("libclang*") ? "libclang*" : PROGRAM_OBJECT;
	return hooks_install(clang, &compile, 1) ? NULL : UNKNOWN_VERSION;
}

const struct preset preset_clang = {
	.programs =
		STRINGS("clang", "clang++", "clang-[0-9]*", "clang++-[0-9]*",
	                "*-clang", "*-clang++", "*-clang-[0-9]*"),
	.start = start,
};
