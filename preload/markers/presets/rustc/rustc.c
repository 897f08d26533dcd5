/*
 * rustc: the passes that -Z time-passes would print, each codegen unit, and
 * LLVM's time profiler. All of it is in the library that clippy shares.
 */

#include "markers/presets/rustc/rustc.h"

#include "markers/base/host.h"
#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

#define DRIVER "librustc_driver*"

#define BEGIN .enter = rustc_pass_begins, .leave = rustc_pass_begun
#define END .enter = rustc_pass_ends, .leave = rustc_pass_ended
#define GENERATE                                                               \
	.enter = rustc_generation_entered, .leave = rustc_generation_left
#define OPTIMISE                                                               \
	.enter = rustc_optimisation_entered, .leave = rustc_back_end_left
#define EMIT .enter = rustc_emission_entered, .leave = rustc_back_end_left

/*
 * Every crate of the compiler has its own copy of the guard's destructor. A
 * stripped rustc has only the symbol of the guard's Drop::drop.
 */
static struct hook passes[] = {
	{ .pattern = "_RNvM*15SelfProfilerRef24verbose_generic_activity",
	  BEGIN },
	{ .pattern =
	          "_RINvMNtC*15SelfProfilerRef33verbose_generic_activity_with_"
	          "arg*",
	  BEGIN },
	{ .pattern = "_RINvMNtC*15SelfProfilerRef30extra_verbose_generic_"
	             "activity*",
	  BEGIN },
	{ .pattern = GUARD_CONSTRUCTOR, BEGIN },
	{ .pattern = "_RNvMNtC*7session7Session5timer", BEGIN },
	{ .pattern = "_RINvNt*3ptr13drop_in_placeNt*"
	             "9profiling18VerboseTimingGuardE*",
	  END },
	{ .pattern =
	          "_RINvNt*3ptr9drop_glueNt*9profiling18VerboseTimingGuardE*",
	  END },
	{ .pattern = "_RNvXs*18VerboseTimingGuardNt*4Drop4drop", END },
	{ 0 },
};

static struct hook optimisation[] = {
	{ .pattern = "LLVMRustOptimize", OPTIMISE },
	{ .pattern = "LLVMRustOptimizeWithNewPassManager", OPTIMISE },
	{ 0 },
};

struct part rustc_parts[RUSTC_PARTS] = {
	[RUSTC_PASSES] = { .what = "the passes",
	                   .hooks = passes,
	                   .implied_by = &rustc_parts[RUSTC_EMISSION],
	                   .why_unpaired = "this build has inlined the calls "
	                                   "that begin or end them" },
	[RUSTC_GENERATION] = { .what = "`codegen_module`",
	                       .hooks = HOOKS(
				       { .pattern =
	                                         "_RNvNv*4base20compile_"
	                                         "codegen_unit14module_codegen",
	                                 GENERATE }) },
	[RUSTC_OPTIMISATION] = { .what = "`LLVM_module_optimize`",
	                         .hooks = optimisation },
	[RUSTC_EMISSION] = { .what = "`LLVM_module_codegen`",
	                     .hooks = HOOKS(
				     { .pattern = "LLVMRustWriteOutputFile",
	                               EMIT }) },
};

static void finish(void)
{
	if (rustc_parts[RUSTC_GENERATION].has_fired &&
	    rustc_parts[RUSTC_EMISSION].has_fired)
		part_expect(&rustc_parts[RUSTC_OPTIMISATION]);
	rustc_passes_finish();
}

static bool uses_other_back_end(void)
{
	return arguments_match(host->argv, "*codegen[-_]backend=*") &&
	       !arguments_match(host->argv, "*codegen[-_]backend=llvm");
}

static void start(void)
{
	static struct part units = { .what = "the codegen units" };

	if (!object_find(DRIVER)) {
		part_fail(&rustc_parts[RUSTC_PASSES],
		          "it does not load librustc_driver");
	} else if (uses_other_back_end()) {
		parts_start(DRIVER, &rustc_parts[RUSTC_PASSES], 1);
		part_fail(&units, "the preset knows only the LLVM back end, "
		                  "not Cranelift or GCC");
	} else {
		/* One search for all: the driver has 20 MB of symbol names. */
		parts_start(DRIVER, rustc_parts, RUSTC_PARTS);
		rustc_units_start();
	}
}

const struct preset preset_rustc = {
	.start = start,
	.finish = finish,
};
