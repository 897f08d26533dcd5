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
 * after the last. We hook the end first, so that every profile gets an end.
 */
static const struct hook end = {
	.pattern = "_ZN4llvm6legacy11PassManagerD1Ev",
	.enter = emission_ends,
	.entry_only = true,
};

static const struct hook beginning = {
	.pattern = "_ZN4llvm21PipelineTuningOptionsC1Ev",
	.enter = emission_begins,
	.entry_only = true,
};

static const char *start_compiler(void)
{
	const char *reason = llvm_profile_prepare();

	if (reason)
		return reason;
	if (!hooks_install(llvm_object(), &end, 1) ||
	    !hooks_install(llvm_object(), &beginning, 1))
		return UNKNOWN_VERSION;
	return NULL;
}

static const char *start(void)
{
	const char *command = host->argv[0] ? host->argv[1] : NULL;

	if (!command)
		return NULL;
	if (matches_any(command, STRINGS("clang", "-cc1")))
		return preset_clang.start();
	if (matches_any(command, STRINGS("ld.lld", "lld-link", "wasm-ld")))
		return preset_lld.start();
	llvm_expected = matches_any(command, STRINGS("build-*")) &&
	                arguments_match(host->argv, "*.zig");
	return start_compiler();
}

static void finish(void)
{
	if (llvm_expected)
		note("zig has phases only where it runs LLVM: not for its own "
		     "back end, a cached result or a failed compile.");
}

const struct preset preset_zig = {
	.programs = STRINGS("zig", "*-zig", "zig-[0-9]*"),
	.start = start,
	.finish = finish,
};
