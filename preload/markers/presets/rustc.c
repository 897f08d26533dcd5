/*
 * rustc: the passes that -Z time-passes would print, each codegen unit, and
 * LLVM's time profiler. All of it is in the library that clippy shares.
 */

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/hook/callback_phases.h"
#include "markers/presets/arguments.h"
#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <string.h>

#define DRIVER "librustc_driver*"

enum {
	MAX_PASS_NAME = 128,
	MAX_PASS_DEPTH = 32,
};

/* rustc times each pass with a guard object, and drops them in LIFO order. */
static _Thread_local struct {
	phase_id open[MAX_PASS_DEPTH];
	size_t depth;
} passes;

/* The codegen unit that this thread is generating, until it has a name. */
static _Thread_local phase_id unnamed_unit;

static const char *(*module_name)(const void *module, size_t *length);
static bool passes_hooked;

/* Arguments: where the guard goes, the profiler, the name and its length. */
static void pass_begins(struct call *call)
{
	const char *name = call_pointer(call, 2);
	size_t length = call->arguments[3];

	if (passes_hooked &&
	    (length > MAX_PASS_NAME || !readable(name, length))) {
		passes_hooked = false;
		note("rustc's passes are missing: " UNKNOWN_VERSION ".");
	}
	if (passes.depth < MAX_PASS_DEPTH)
		passes.open[passes.depth] =
			passes_hooked ? phase_open(name, length, PHASE_NORMAL)
				      : 0;
	passes.depth++;
}

static void pass_ends(struct call *call)
{
	if (passes.depth > 0 && --passes.depth < MAX_PASS_DEPTH)
		call->scratch = passes.open[passes.depth];
	phase_stop(call->scratch);
}

/* Writes the record after the drop, so rustc's own timing excludes it. */
static void pass_ended(struct call *call)
{
	phase_close(call->scratch);
}

static phase_id open_unit(const char *phase)
{
	return phase_open(phase, strlen(phase), PHASE_LISTED);
}

static void name_unit(phase_id phase, const char *name, size_t length)
{
	phase_add_argument(phase, name, length);
	phase_set_unit(phase, name, length);
}

static void generation_entered(struct call *call)
{
	call->scratch = unnamed_unit = open_unit("codegen_module");
}

static void generation_left(struct call *call)
{
	unnamed_unit = 0;
	phase_close(call->scratch);
}

static void module_created(struct call *call)
{
	const char *name = call_pointer(call, 0);

	name_unit(unnamed_unit, name, strlen(name));
	unnamed_unit = 0;
}

static void back_end_entered(struct call *call, const char *phase,
                             const void *module)
{
	size_t length;
	const char *name = module_name(module, &length);

	call->scratch = open_unit(phase);
	name_unit(call->scratch, name, length);
	llvm_profile_start(NULL);
}

static void optimisation_entered(struct call *call)
{
	back_end_entered(call, "LLVM_module_optimize", call_pointer(call, 0));
}

static void emission_entered(struct call *call)
{
	back_end_entered(call, "LLVM_module_codegen", call_pointer(call, 2));
}

static void back_end_left(struct call *call)
{
	phase_close(call->scratch);
	llvm_profile_finish();
}

enum row {
	PASS_BEGIN,
	PASS_END,
	GENERATION,
	OPTIMISATION,
	EMISSION,
	ROW_COUNT,
};

/* Every crate of the compiler has its own copy of the guard's destructor. */
static const struct hook rows[ROW_COUNT] = {
	[PASS_BEGIN] = { .pattern = "_RNvM*15SelfProfilerRef24verbose_generic_"
	                            "activity",
	                 .enter = pass_begins,
	                 .entry_only = true },
	[PASS_END] = { .pattern = "_RINvNt*9profiling18VerboseTimingGuardE*",
	               .enter = pass_ends,
	               .leave = pass_ended },
	[GENERATION] = { .pattern =
	                         "_RNvNv*4base20compile_codegen_unit14module_"
	                         "codegen",
	                 .enter = generation_entered,
	                 .leave = generation_left },
	[OPTIMISATION] = { .pattern = "LLVMRustOptimize",
	                   .enter = optimisation_entered,
	                   .leave = back_end_left },
	[EMISSION] = { .pattern = "LLVMRustWriteOutputFile",
	               .enter = emission_entered,
	               .leave = back_end_left },
};

static const struct hook module_creation = {
	.pattern = "LLVMModuleCreateWithNameInContext",
	.enter = module_created,
	.entry_only = true,
};

struct matches {
	bool found[ROW_COUNT];
	bool refused[ROW_COUNT];
};

/* Whether it drops the guard itself, and not a type that contains a guard. */
static bool is_destructor(const char *symbol)
{
	return strstr(symbol, "3ptr13drop_in_placeNt") ||
	       strstr(symbol, "3ptr9drop_glueNt");
}

static bool hook_row(const struct symbol *symbol, size_t row, void *context)
{
	struct matches *matches = context;

	if (row == PASS_END && !is_destructor(symbol->name))
		return true;
	matches->found[row] = true;
	if (hook_symbol(symbol, &rows[row]))
		matches->refused[row] = true;
	return true;
}

static bool is_hooked(const struct matches *matches, enum row row)
{
	return matches->found[row] && !matches->refused[row];
}

/* Searches for all rows at once, since the driver has 20 MB of symbol names. */
static struct matches hook_driver(size_t row_count)
{
	const char *patterns[ROW_COUNT];
	struct matches matches = { 0 };

	for (size_t row = 0; row < row_count; row++)
		patterns[row] = rows[row].pattern;
	hooks_search(DRIVER, patterns, row_count, hook_row, &matches);
	return matches;
}

static bool uses_other_back_end(void)
{
	return arguments_match(host->argv, "*codegen[-_]backend=*") &&
	       !arguments_match(host->argv, "*codegen[-_]backend=llvm");
}

static void start_back_end(const struct matches *matches)
{
	const char *reason = llvm_profile_prepare();

	if (reason)
		note("LLVM's phases in rustc are missing: %s.", reason);
	if (!is_hooked(matches, GENERATION) ||
	    !is_hooked(matches, OPTIMISATION) ||
	    !is_hooked(matches, EMISSION) ||
	    !hooks_install(llvm_object(), &module_creation, 1))
		note("rustc's codegen units are incomplete: " UNKNOWN_VERSION
		     ".");
}

static const char *start(void)
{
	if (!object_find(DRIVER))
		return UNKNOWN_VERSION;
	if (!uses_other_back_end())
		module_name =
			symbol_find(llvm_object(), "LLVMGetModuleIdentifier");

	struct matches matches =
		hook_driver(module_name ? ROW_COUNT : GENERATION);
	passes_hooked = is_hooked(&matches, PASS_BEGIN) &&
	                is_hooked(&matches, PASS_END);
	if (!passes_hooked && !matches.found[OPTIMISATION])
		return UNKNOWN_VERSION;
	if (!passes_hooked)
		note("rustc's passes are missing: " UNKNOWN_VERSION ".");
	if (module_name)
		start_back_end(&matches);
	else
		note("rustc's codegen units are recorded for the LLVM back end "
		     "only, not for Cranelift or GCC.");
	return NULL;
}

const struct preset preset_rustc = {
	.programs = STRINGS("rustc", "clippy-driver"),
	.start = start,
};
