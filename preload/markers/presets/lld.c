/* lld: its stages with their CPU and memory, and LLVM's time profiler. */

#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"

enum {
	WRITE_RESULT
};

/*
 * A stripped lld that exports nothing has none of these. From version 19,
 * parseFiles reads the command's inputs, and parseFile only what they add.
 */
static struct part stages[] = {
	[WRITE_RESULT] = { .hooks = HOOKS(STAGE("_ZN3lld3elf11writeResultI*",
	                                        "elf::writeResult")) },
	{ .hooks = HOOKS(STAGE("_ZN3lld3elf12LinkerDriver4link[EI]*",
	                       "LinkerDriver::link")),
	  .implied_by = &stages[WRITE_RESULT] },
	{ .hooks = HOOKS(STAGE("_ZN3lld3elf9parseFileE*", "elf::parseFile"),
	                 STAGE("_ZN3lld3elf10parseFilesE*", "elf::parseFile")),
	  .implied_by = &stages[WRITE_RESULT] },
	{ .hooks = HOOKS(STAGE("_ZN3lld3elf8markLiveI*", "elf::markLive")),
	  .implied_by = &stages[WRITE_RESULT] },
};

static void shutting_down(struct call *call)
{
	(void)call;
	llvm_profile_finish();
}

/* lld calls llvm_shutdown on every exit path, usually just before _exit. */
static struct part profile = {
	.what = "LLVM's phases",
	.hooks = HOOKS(LLVM_PROFILE_YIELD,
	               { .pattern = "_ZN4llvm13llvm_shutdownEv",
	                 .enter = shutting_down,
	                 .entry_only = true }),
	.implied_by = &stages[WRITE_RESULT],
};

/* Inside zig, lld returns instead, and zig calls exit. */
static const struct hook exiting = {
	.pattern = "exit",
	.enter = shutting_down,
	.entry_only = true,
	.fired = &profile.has_fired,
};

/* ThinLTO compiles each module on a thread of a pool. */
static struct part thin_lto = {
	.what = "ThinLTO's phases",
	.hooks = HOOKS({ .pattern = "_ZN4llvm3lto11thinBackendE*",
	                 .enter = llvm_profile_enter,
	                 .leave = llvm_profile_leave }),
};

static void start(void)
{
	parts_start(object_find("liblldELF*") ? "liblldELF*" : PROGRAM_OBJECT,
	            stages, COUNT_OF(stages));
	llvm_profile_prepare(&profile);
	if (!parts_start(llvm_object(), &profile, 1))
		return;
	parts_start(llvm_object(), &thin_lto, 1);
	hooks_install("libc.so.*", &exiting, 1);
	llvm_profile_start(NULL);
}

const struct preset preset_lld = {
	.start = start,
};
