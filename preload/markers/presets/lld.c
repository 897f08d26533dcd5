/* lld: its stages with their CPU and memory, and LLVM's time profiler. */

#include "markers/base/output.h"
#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"

/* A stripped lld that exports nothing has none of these. */
static const struct hook stages[] = {
	{ .pattern = "_ZN3lld3elf12LinkerDriver4link[EI]*",
	  .phase = "LinkerDriver::link" },
	{ .pattern = "_ZN3lld3elf9parseFileE*", .phase = "elf::parseFile" },
	{ .pattern = "_ZN3lld3elf8markLiveI*", .phase = "elf::markLive" },
	{ .pattern = "_ZN3lld3elf11writeResultI*",
	  .phase = "elf::writeResult" },
};

static void shutting_down(struct call *call)
{
	(void)call;
	llvm_profile_finish();
}

/* lld calls this on every exit path, usually just before _exit. */
static const struct hook last_call = {
	.pattern = "_ZN4llvm13llvm_shutdownEv",
	.enter = shutting_down,
	.entry_only = true,
};

/* ThinLTO compiles each module on a thread of a pool. */
static const struct hook thin_backend = {
	.pattern = "_ZN4llvm3lto11thinBackendE*",
	.enter = llvm_profile_enter,
	.leave = llvm_profile_leave,
};

/* Inside zig, lld returns instead, and zig calls exit. */
static const struct hook exiting = {
	.pattern = "exit",
	.enter = shutting_down,
	.entry_only = true,
};

static const char *start_profile(void)
{
	const char *reason = llvm_profile_prepare();

	if (reason)
		return reason;
	if (!llvm_profile_yield() ||
	    !hooks_install(llvm_object(), &last_call, 1))
		return UNKNOWN_VERSION;
	hooks_install(llvm_object(), &thin_backend, 1);
	hooks_install("libc.so.*", &exiting, 1);
	llvm_profile_start(NULL);
	return NULL;
}

static const char *start(void)
{
	bool staged = hooks_install(PROGRAM_OBJECT, stages, COUNT_OF(stages));
	const char *reason = start_profile();

	if (!reason || !staged)
		return reason;
	note("%s has its stages but not LLVM's phases: %s.", preset_program(),
	     reason);
	return NULL;
}

const struct preset preset_lld = {
	.programs =
		STRINGS("lld", "lld-[0-9]*", "ld.lld", "*-ld.lld", "rust-lld"),
	.start = start,
};
