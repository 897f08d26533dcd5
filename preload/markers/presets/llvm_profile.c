#include "markers/presets/llvm_profile.h"

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/presets/compressed.h"
#include "markers/presets/memory_file.h"
#include "markers/presets/preset.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define INITIALIZE "_ZN4llvm27timeTraceProfilerInitializeEjNS_9StringRefE"

struct string_ref {
	const char *text;
	size_t length;
};

/* Padded, so that C returns it in memory as C++ does an llvm::Error. */
struct llvm_error {
	void *failure;
	void *padding[2];
};

static struct {
	struct part *part;
	void (*initialize)(unsigned granularity_us, struct string_ref program,
	                   bool verbose);
	void *(*instance)(void);
	void (*begin)(struct string_ref name, struct string_ref detail);
	void (*end)(void);
	struct llvm_error (*write)(struct string_ref path,
	                           struct string_ref fallback);
	void (*cleanup)(void);
} llvm;

static _Thread_local enum {
	NOT_PROFILING,
	PROFILING,
	PROFILING_IN_SCOPE,
} state;

static struct string_ref string_ref(const char *text)
{
	return (struct string_ref){ text, strlen(text) };
}

const char *llvm_object(void)
{
	return object_find("libLLVM*") ? "libLLVM*" : PROGRAM_OBJECT;
}

static bool find_profiler(const char *object)
{
	/* Later versions take `verbose`, which earlier ones never look at. */
	llvm.initialize = symbol_find(object, INITIALIZE "b");
	if (!llvm.initialize)
		llvm.initialize = symbol_find(object, INITIALIZE);
	llvm.instance =
		symbol_find(object, "_ZN4llvm28getTimeTraceProfilerInstanceEv");
	llvm.begin = symbol_find(
		object, "_ZN4llvm22timeTraceProfilerBeginENS_9StringRefES0_");
	llvm.end = symbol_find(object, "_ZN4llvm20timeTraceProfilerEndEv");
	llvm.write = symbol_find(
		object, "_ZN4llvm22timeTraceProfilerWriteENS_9StringRefES0_");
	llvm.cleanup =
		symbol_find(object, "_ZN4llvm24timeTraceProfilerCleanupEv");
	return llvm.initialize && llvm.instance && llvm.begin && llvm.end &&
	       llvm.write && llvm.cleanup;
}

void llvm_profile_prepare(struct part *part)
{
	llvm.part = part;
	if (!find_profiler(llvm_object()))
		part_fail(part, "its LLVM exports no known time profiler");
	/* Such a build asserts that no scope is open when a link fails. */
	else if (dlsym(RTLD_DEFAULT, "_ZN4llvm23EnableABIBreakingChecksE"))
		part_fail(part, "its LLVM was built with assertions");
	else if (!memory_file_has_room())
		part_fail(part,
		          "LLVM's profile might exceed the limit on file size");
}

static void note_own_profile(void)
{
	static atomic_flag noted = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&noted))
		note("%s was asked for a time trace of its own: pass that file "
		     "after this trace to see LLVM's phases.",
		     preset_program());
}

bool llvm_profile_start(const char *scope)
{
	uint64_t granularity_us = granularity_ns / 1000;

	if (!llvm.part || !part_works(llvm.part) || state != NOT_PROFILING)
		return false;
	if (llvm.instance()) {
		note_own_profile();
		return false;
	}
	llvm.initialize(granularity_us < UINT_MAX ? granularity_us : UINT_MAX,
	                string_ref(preset_program()), false);
	if (scope)
		llvm.begin(string_ref(scope), string_ref(""));
	state = scope ? PROFILING_IN_SCOPE : PROFILING;
	return true;
}

static bool attach_through(const struct memory_file *file)
{
	if (llvm.write(string_ref(file->path), string_ref("")).failure)
		return false;

	size_t size = lseek(file->descriptor, 0, SEEK_END);
	void *profile =
		mmap(NULL, size, PROT_READ, MAP_SHARED, file->descriptor, 0);
	if (profile == MAP_FAILED)
		return false;
	attach_compressed(profile, size);
	munmap(profile, size);
	return true;
}

static bool attach_profile(void)
{
	struct memory_file file;

	if (!memory_file_open(&file))
		return false;
	bool attached = attach_through(&file);
	close(file.descriptor);
	return attached;
}

static void stop(void)
{
	llvm.cleanup();
	state = NOT_PROFILING;
}

void llvm_profile_finish(void)
{
	if (state == NOT_PROFILING)
		return;
	if (state == PROFILING_IN_SCOPE)
		llvm.end();
	if (!attach_profile())
		note("LLVM's phases in %s were lost for lack of memory, a "
		     "descriptor or /proc.",
		     preset_program());
	stop();
}

void llvm_profile_yield(struct call *call)
{
	(void)call;
	if (state != NOT_PROFILING)
		stop();
	note_own_profile();
}

void llvm_profile_enter(struct call *call)
{
	call->scratch = llvm_profile_start(NULL);
}

void llvm_profile_leave(struct call *call)
{
	if (call->scratch)
		llvm_profile_finish();
}
