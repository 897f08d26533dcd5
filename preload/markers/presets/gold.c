/* gold has no symbols, but it and GNU ld load LLVMgold.so for clang's LTO. */

#include "markers/presets/gold.h"

#include "markers/base/host.h"
#include "markers/hook/patch.h"
#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

static void hook_plugin(void)
{
	/* lld's own profile has a phase of the same name. */
	static const struct hook lto = { .pattern = "_ZN4llvm3lto3LTO3runE*",
		                         .phase = "LTO" };
	static bool hooked;

	hooked = hooked || hooks_install("*LLVM*", &lto, 1);
}

void gold_plugin_watch(void)
{
	if (!host->argv || !arguments_match(host->argv, "*LLVMgold*"))
		return;
	/* Load Zydis now, not later inside the linker's dlopen. */
	patching_prepare();
	dlopen_watch(hook_plugin);
}

static const char *start(void)
{
	gold_plugin_watch();
	return NULL;
}

const struct preset preset_gold = {
	.programs = STRINGS("ld.gold", "*-ld.gold"),
	.start = start,
};
