/* clang: LLVM's time profiler, as -ftime-trace would have it. */

#include "markers/presets/clang/source.h"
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
static struct part profile = {
	.what = "the phases",
	.hooks = HOOKS({ .pattern = "_ZN5clang25ExecuteCompilerInvocationEPNS_"
	                            "16CompilerInstanceE",
	                 .enter = compile_entered,
	                 .leave = compile_left }),
};

/* Every compile runs this inside that call. */
static const struct hook action = {
	.pattern = "_ZN5clang16CompilerInstance13ExecuteActionERNS_"
		   "14FrontendActionE",
	.entry_only = true,
	.fired = &profile.is_expected,
};

static void start(void)
{
	llvm_profile_prepare(&profile);
	if (parts_start(clang_object(), &profile, 1))
		hooks_install(clang_object(), &action, 1);
}

const struct preset preset_clang = {
	.start = start,
};
