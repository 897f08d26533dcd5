/*
 * A librustc_driver with rustc's symbols, which calls them as a build with
 * inlined timers or reordered arguments would. It needs LLVM.
 */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NAMED(symbol) __asm__(symbol) __attribute__((noinline))

void *LLVMModuleCreateWithName(const char *name);
void begin(void *guard, void *profiler, const char *name, size_t length)
	NAMED("_RNvM_15SelfProfilerRef24verbose_generic_activity");
void end(void *guard)
	NAMED("_RINvNt_3ptr13drop_in_placeNt_9profiling18VerboseTimingGuardE_");
void optimise(const void *module) NAMED("LLVMRustOptimize");
void emit(void *target, void *module, const char *path)
	NAMED("LLVMRustWriteOutputFile");
void compile(const char *fault);

void begin(void *guard, void *profiler, const char *name, size_t length)
{
	printf("%.*s %d\n", (int)length, name, guard == profiler);
}

void end(void *guard)
{
	printf("end %d\n", guard == NULL);
}

void optimise(const void *module)
{
	printf("optimised %d\n", module == NULL);
}

void emit(void *target, void *module, const char *path)
{
	printf("wrote %s %d\n", path, target == module);
}

#define BEGIN(name) begin(&guard, NULL, name, strlen(name))

static void run_inner_passes(const char *fault)
{
	char guard;

	BEGIN("middle");
	if (strcmp(fault, "inlined-begin") != 0)
		BEGIN("inner");
	if (strcmp(fault, "inlined-end") != 0)
		end(&guard);
	usleep(2000);
	end(&guard);
}

static void run_passes(const char *fault)
{
	char guard;

	BEGIN("first");
	end(&guard);
	run_inner_passes(fault);
}

void compile(const char *fault)
{
	void *module = LLVMModuleCreateWithName("cgu.0");

	if (strcmp(fault, "no-passes") != 0)
		run_passes(fault);
	optimise(strcmp(fault, "no-module") == 0 ? fault : module);
	emit(NULL, module, "cgu.0.o");
}
