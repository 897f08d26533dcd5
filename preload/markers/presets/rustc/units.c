/*
 * rustc's codegen units, each of which is a module of LLVM. We learn a module's
 * name when it is created. Later calls are matched to it by address alone, in
 * whichever argument they have it, so an unknown pointer is never followed.
 */

#include "markers/hook/callback_phases.h"
#include "markers/presets/llvm_profile.h"
#include "markers/presets/preset.h"
#include "markers/presets/rustc/rustc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
	ARGUMENT_REGISTERS = 6,
	/* Values of LLVMLinkage. */
	INTERNAL_LINKAGE = 8,
	PRIVATE_LINKAGE = 9,
};

struct llvm_module {
	struct llvm_module *next;
	uintptr_t address;
	char name[];
};

static struct llvm_module *modules;
static pthread_mutex_t modules_lock = PTHREAD_MUTEX_INITIALIZER;

/* The stage of a unit that this thread is in. */
static _Thread_local struct {
	phase_id phase;
	uint64_t allocated_before;
	bool is_unnamed;
	void *generated; /* the module that it created */
} stage;

/* Only upstream's builds have jemalloc, which counts each thread's bytes. */
static int (*mallctl)(const char *name, void *value, size_t *size, void *new,
                      size_t new_size);

static struct {
	void *(*first)(void *module);
	void *(*next)(void *function);
	unsigned (*count_blocks)(void *function);
	int (*linkage)(void *function);
	const char *(*name)(void *function, size_t *length);
} functions;

static struct part profile = { .what = "LLVM's phases" };
static struct part names = { .what = "the names of codegen units" };
static struct part contents = { .what = "what is in each codegen unit" };

static void forget_module(uintptr_t address)
{
	struct llvm_module **link = &modules, *module;

	pthread_mutex_lock(&modules_lock);
	while (*link && (*link)->address != address)
		link = &(*link)->next;
	module = *link;
	if (module)
		*link = module->next;
	pthread_mutex_unlock(&modules_lock);
	free(module);
}

static void remember_module(uintptr_t address, const char *name, size_t length)
{
	struct llvm_module *module = calloc(1, sizeof *module + length + 1);

	forget_module(address);
	if (!module)
		return;
	module->address = address;
	memcpy(module->name, name, length);
	pthread_mutex_lock(&modules_lock);
	module->next = modules;
	modules = module;
	pthread_mutex_unlock(&modules_lock);
}

static void name_stage(const char *name)
{
	phase_add_argument(stage.phase, name, strlen(name));
	phase_set_unit(stage.phase, name, strlen(name));
	stage.is_unnamed = false;
}

/* Returns the first argument that is a module, or NULL. */
static void *name_stage_by_arguments(const struct call *call)
{
	void *found = NULL;

	pthread_mutex_lock(&modules_lock);
	for (size_t i = 0; i < ARGUMENT_REGISTERS && !found; i++) {
		const struct llvm_module *module = modules;

		while (module && module->address != call->arguments[i])
			module = module->next;
		if (module) {
			found = call_pointer(call, i);
			name_stage(module->name);
		}
	}
	pthread_mutex_unlock(&modules_lock);
	return found;
}

/* Arguments: the module, its name and the name's length. */
static void constructing(struct call *call)
{
	remember_module(call->arguments[0], call_pointer(call, 1),
	                call->arguments[2]);
}

static void destroying(struct call *call)
{
	forget_module(call->arguments[0]);
}

static void creation_entered(struct call *call)
{
	call->scratch = call->arguments[0];
}

/* The constructor may be inlined in this function. */
static void creation_left(struct call *call)
{
	static atomic_uint created;
	const char *name = (const char *)call->scratch;

	if (!call->result)
		return;
	/* Only one module, the allocator shim, is not a codegen unit. */
	if (++created > 1)
		part_expect(&rustc_parts[RUSTC_GENERATION]);
	remember_module(*call->result, name, strlen(name));
	if (stage.is_unnamed) {
		stage.generated = (void *)*call->result;
		name_stage(name);
	}
}

static bool read_allocated(uint64_t *bytes)
{
	size_t size = sizeof *bytes;

	return mallctl &&
	       mallctl("thread.allocated", bytes, &size, NULL, 0) == 0;
}

/* A stage inside another, such as a nested pass manager, is not a phase. */
static bool stage_begin(struct call *call, const char *phase)
{
	if (stage.phase)
		return false;
	stage.phase = phase_open(phase, strlen(phase), PHASE_LISTED);
	stage.is_unnamed = true;
	stage.generated = NULL;
	read_allocated(&stage.allocated_before);
	call->scratch = stage.phase;
	return stage.phase != 0;
}

static void stage_end(void)
{
	uint64_t allocated;
	bool is_counted = read_allocated(&allocated);

	if (stage.is_unnamed)
		part_lose(&names, "their modules were created unseen");
	phase_close(stage.phase);
	if (is_counted)
		phase_record_allocation(stage.phase,
		                        allocated - stage.allocated_before);
	stage.phase = 0;
	stage.is_unnamed = false;
}

/* Copies of other modules' inline functions are internal, so they come last. */
static void *main_function(void *module)
{
	void *best = NULL;
	uint64_t best_rank = 0;

	for (void *function = functions.first(module); function;
	     function = functions.next(function)) {
		uint64_t rank = functions.count_blocks(function);
		int linkage = functions.linkage(function);

		if (rank > 0 && linkage != INTERNAL_LINKAGE &&
		    linkage != PRIVATE_LINKAGE)
			rank += UINT32_MAX;
		if (rank > best_rank) {
			best = function;
			best_rank = rank;
		}
	}
	return best;
}

/* Call this only with a module that is known to be one, and is this thread's.
 */
static void add_main_function(void *module)
{
	void *function = part_works(&contents) ? main_function(module) : NULL;
	size_t length;

	if (function) {
		const char *symbol = functions.name(function, &length);

		phase_add_argument(stage.phase, symbol, length);
	}
}

void rustc_generation_entered(struct call *call)
{
	stage_begin(call, "codegen_module");
}

void rustc_generation_left(struct call *call)
{
	if (!call->scratch)
		return;
	phase_stop(stage.phase);
	/* Without a result, a panic has freed the module. */
	if (call->result && stage.generated)
		add_main_function(stage.generated);
	stage_end();
}

static void back_end_entered(struct call *call, const char *phase)
{
	if (!stage_begin(call, phase))
		return;

	void *module = name_stage_by_arguments(call);
	/* A stripped rustc has no phase for generating the unit. */
	if (module && part_works(&names) &&
	    !part_works(&rustc_parts[RUSTC_GENERATION]))
		add_main_function(module);
	llvm_profile_start(NULL);
}

void rustc_optimisation_entered(struct call *call)
{
	back_end_entered(call, "LLVM_module_optimize");
}

void rustc_emission_entered(struct call *call)
{
	back_end_entered(call, "LLVM_module_codegen");
}

void rustc_back_end_left(struct call *call)
{
	if (!call->scratch)
		return;
	stage_end();
	llvm_profile_finish();
}

/*
 * A stripped rustc has no symbols for its own optimiser and emitter, so there
 * we time LLVM's pass managers. They also write bitcode, which is neither. Only
 * the optimiser sets up instrumentation before it runs one, and only the
 * emitter asks for the passes that write a file.
 */
static _Thread_local enum rustc_part prepared;

static void optimiser_prepares(struct call *call)
{
	(void)call;
	prepared = RUSTC_OPTIMISATION;
}

static void emitter_prepares(struct call *call)
{
	(void)call;
	prepared = RUSTC_EMISSION;
}

static void pass_manager_entered(struct call *call)
{
	if (prepared == RUSTC_OPTIMISATION)
		rustc_optimisation_entered(call);
	else if (prepared == RUSTC_EMISSION)
		rustc_emission_entered(call);
	prepared = RUSTC_PARTS;
}

static struct hook optimiser_in_llvm[] = {
	{ .pattern = "_ZN4llvm24StandardInstrumentationsC1E*",
	  .enter = optimiser_prepares,
	  .entry_only = true },
	{ .pattern = "_ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_"
	             "JEEEJEE3runERS1_RS3_",
	  .enter = pass_manager_entered,
	  .leave = rustc_back_end_left },
	{ 0 },
};

static struct hook emitter_in_llvm[] = {
	{ .pattern = "_ZN4llvm*TargetMachine*19addPassesToEmitFileE*",
	  .enter = emitter_prepares,
	  .entry_only = true },
	{ .pattern = "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE",
	  .enter = pass_manager_entered,
	  .leave = rustc_back_end_left },
	{ 0 },
};

static struct hook module_lifetime[] = {
	{ .pattern = "LLVMModuleCreateWithNameInContext",
	  .enter = creation_entered,
	  .leave = creation_left },
	{ .pattern = "_ZN4llvm6ModuleC2ENS_9StringRefERNS_11LLVMContextE",
	  .enter = constructing,
	  .entry_only = true },
	{ .pattern = "_ZN4llvm6ModuleD2Ev",
	  .enter = destroying,
	  .entry_only = true },
	{ 0 },
};

static void find_functions(const char *llvm)
{
	functions.first = part_find(&contents, llvm, "LLVMGetFirstFunction");
	functions.next = part_find(&contents, llvm, "LLVMGetNextFunction");
	functions.count_blocks =
		part_find(&contents, llvm, "LLVMCountBasicBlocks");
	functions.linkage = part_find(&contents, llvm, "LLVMGetLinkage");
	functions.name = part_find(&contents, llvm, "LLVMGetValueName2");
	parts_start(llvm, &contents, 1);
}

void rustc_units_start(void)
{
	const char *llvm = llvm_object();

	part_retry(&rustc_parts[RUSTC_OPTIMISATION], llvm, optimiser_in_llvm);
	part_retry(&rustc_parts[RUSTC_EMISSION], llvm, emitter_in_llvm);
	names.hooks = module_lifetime;
	parts_start(llvm, &names, 1);
	find_functions(llvm);
	llvm_profile_prepare(&profile);
	parts_start(llvm, &profile, 1);
	mallctl = symbol_find(PROGRAM_OBJECT, "mallctl");
}
