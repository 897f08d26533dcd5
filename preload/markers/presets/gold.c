/* gold has no symbols, but it and GNU ld load LLVMgold.so for clang's LTO. */

#include "markers/presets/gold.h"

#include "markers/base/host.h"
#include "markers/hook/patch.h"
#include "markers/presets/arguments.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

/* lld's own profile has a phase of the same name. */
static struct part lto = {
	.hooks = HOOKS({ .pattern = "_ZN4llvm3lto3LTO3runE*", .phase = "LTO" }),
};

/* The plugin is mapped first, and the LLVM that it needs after it. */
static void hook_plugin(void)
{
	if (lto.is_started)
		part_retry(&lto, "*LLVM*", lto.hooks);
	else if (object_find("*LLVM*"))
		parts_start("*LLVM*", &lto, 1);
}

void gold_plugin_watch(void)
{
	if (!host->argv || !arguments_match(host->argv, "*LLVMgold*"))
		return;
	/* Load Zydis now, not later inside the linker's dlopen. */
	patching_prepare();
	if (!dlopen_watch(hook_plugin))
		part_fail(&lto, "the loading of its plugin cannot be watched");
}

const struct preset preset_gold = {
	.start = gold_plugin_watch,
};
