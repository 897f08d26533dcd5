/*
 * scalac: its own profiler, switched on by flags that are added inside the java
 * launcher. The profile goes to memory, so not even a kill leaves a file.
 */

#include "markers/base/output.h"
#include "markers/presets/arguments.h"
#include "markers/presets/java_command.h"
#include "markers/presets/memory_file.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A path that only we use, and that is harmless if our hook misses the open. */
#define DESTINATION "/dev/../dev/./null"

#define SCALA_2_PROFILER "scala/tools/nsc/profile/Profiler.class"
#define SCALA_3_PROFILER "dotty/tools/dotc/profile/Profiler.class"

enum {
	MAX_PROFILES = 16, /* macros make the compiler run again */
	MAX_PROFILE_SIZE = 16 << 20,
};

/* A compiler supports our flags if its jar has the profiler's class. */
static const struct compiler {
	const char *main_class;
	const char *profiler;
} compilers[] = {
	{ "dotty.tools.MainGenericCompiler", SCALA_3_PROFILER },
	{ "dotty.tools.dotc.Main", SCALA_3_PROFILER },
	{ "scala.tools.nsc.Main", SCALA_2_PROFILER },
};

static char *const flags[] = {
	"-Yprofile-enabled",
	"-Yprofile-destination:" DESTINATION,
};

/* The mappings keep the memfds alive after their descriptors are closed. */
static const char *profiles[MAX_PROFILES];
static atomic_size_t profile_count;

/* What this thread is opening in place of DESTINATION. */
static _Thread_local struct memory_file substitute;

static bool keep_profile(int file)
{
	void *profile =
		mmap(NULL, MAX_PROFILE_SIZE, PROT_READ, MAP_SHARED, file, 0);

	if (profile == MAP_FAILED)
		return false;
	size_t index = profile_count++;
	if (index < MAX_PROFILES)
		profiles[index] = profile;
	else
		munmap(profile, MAX_PROFILE_SIZE);
	return index < MAX_PROFILES;
}

static void open_entered(struct call *call)
{
	const char *path = call_pointer(call, 0);

	if (!path || strcmp(path, DESTINATION) != 0)
		return;
	call->scratch = memory_file_open(&substitute);
	if (call->scratch && keep_profile(substitute.descriptor))
		call->arguments[0] = (uintptr_t)substitute.path;
	else
		note("Some of scalac's phases could not be kept.");
}

static void open_left(struct call *call)
{
	if (call->scratch)
		close(substitute.descriptor);
}

static const struct hook opening = {
	.pattern = "open64",
	.enter = open_entered,
	.leave = open_left,
};

/* The launcher keeps the new list until it exits. */
static void add_flags(struct call *call, int position)
{
	int argc = (int)call->arguments[0];
	char **argv = call_pointer(call, 1);
	char **longer = calloc(argc + COUNT_OF(flags) + 1, sizeof *longer);

	if (!longer)
		return;
	char **next = mempcpy(longer, argv, position * sizeof *argv);
	next = mempcpy(next, flags, sizeof flags);
	memcpy(next, argv + position, (argc - position) * sizeof *argv);
	call->arguments[0] = argc + COUNT_OF(flags);
	call->arguments[1] = (uintptr_t)longer;
}

static const struct compiler *find_compiler(const char *main_class)
{
	for (size_t i = 0; i < COUNT_OF(compilers); i++) {
		if (strcmp(main_class, compilers[i].main_class) == 0)
			return &compilers[i];
	}
	return NULL;
}

/* The same main class is also a REPL, a script runner and a decompiler. */
static bool compiles(char *const *arguments)
{
	for (; *arguments; arguments++) {
		if (matches_any(*arguments,
		                STRINGS("-repl", "-script", "-run",
		                        "-decompile", "-print-tasty")))
			return false;
	}
	return true;
}

static const char *start_profile(struct call *call, int main_class,
                                 const struct compiler *compiler)
{
	char **argv = call_pointer(call, 1),
	     **arguments = argv + main_class + 1;
	/* A launcher that has to set its library path execs itself. */
	bool flagged = arguments_match(arguments, flags[1]);

	if (!flagged && arguments_match(arguments, "-Yprofile-*"))
		return "it was asked for a profile of its own";
	if (!java_path_holds(main_class, argv, "*scala*compiler*.jar",
	                     compiler->profiler))
		return UNKNOWN_VERSION;
	if (!memory_file_has_room())
		return "its profile might exceed the limit on file size";
	if (!hooks_install("libc[.-]*", &opening, 1))
		return "its profile cannot be captured";
	if (!flagged)
		add_flags(call, main_class + 1);
	return NULL;
}

static void launching(struct call *call)
{
	char **argv = call_pointer(call, 1);
	int main_class = java_main_class((int)call->arguments[0], argv);
	const struct compiler *compiler =
		main_class ? find_compiler(argv[main_class]) : NULL;

	if (!compiler || !compiles(argv + main_class + 1))
		return;

	const char *reason = start_profile(call, main_class, compiler);
	if (reason)
		note("--phases skipped scalac: %s.", reason);
}

static const struct hook launch = {
	.pattern = "JLI_Launch",
	.enter = launching,
	.entry_only = true,
};

/* Most java processes are not scalac, so a failure here gets no note. */
static const char *start(void)
{
	hooks_install("libjli*", &launch, 1);
	return NULL;
}

/* Pages past the end of a file cannot be read; the last is padded with NULs. */
static size_t profile_size(const char *profile)
{
	size_t size = 0;

	while (size < MAX_PROFILE_SIZE && readable(profile + size, 1))
		size += MIN_PAGE_SIZE;
	return strnlen(profile, size);
}

static void finish(void)
{
	for (size_t i = 0; i < MAX_PROFILES && profiles[i]; i++) {
		size_t size = profile_size(profiles[i]);

		if (size > 0)
			attach(profiles[i], size);
	}
}

const struct preset preset_scalac = {
	.programs = STRINGS("java"),
	.start = start,
	.finish = finish,
};
