/* zig, which is also clang and lld. Only its LLVM back end has phases. */

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/presets/arguments.h"
#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"

extern const struct preset preset_clang, preset_lld;

static bool llvm_expected;

static void emission_begins(struct call *call)
{
	(void)call;
	llvm_expected = false;
	llvm_profile_start(NULL);
}

static void emission_ends(struct call *call)
{
	(void)call;
	llvm_profile_finish();
}

/*
 * The function that optimises and emits a module has no symbol. But it creates
 * a PipelineTuningOptions before the first pass and destroys a PassManager
 * after the last.
 */
static struct part profile = {
	.what = "LLVM's phases",
	.hooks = HOOKS({ .pattern = "_ZN4llvm21PipelineTuningOptionsC1Ev",
	                 .enter = emission_begins,
	                 .entry_only = true },
	               { .pattern = "_ZN4llvm6legacy11PassManagerD1Ev",
	                 .enter = emission_ends,
	                 .entry_only = true }),
};

static void start_compiler(const char *command)
{
	llvm_profile_prepare(&profile);
	llvm_expected = parts_start(llvm_object(), &profile, 1) &&
	                matches_any(command, STRINGS("build-*")) &&
	                arguments_match(host->argv, "*.zig");
}

static void start(void)
{
	const char *command = host->argv[0] ? host->argv[1] : NULL;

	if (!command)
		return;
	if (matches_any(command, STRINGS("clang", "-cc1")))
		preset_clang.start();
	else if (matches_any(command, STRINGS("ld.lld", "lld-link", "wasm-ld")))
		preset_lld.start();
	else
		start_compiler(command);
}

static void finish(void)
{
	if (llvm_expected)
		note("zig has phases only where it runs LLVM: not for its own "
		     "back end, a cached result or a failed compile.");
}

const struct preset preset_zig = {
	.start = start,
	.finish = finish,
};
