/* scalac: its own profiler, switched on by flags added inside java's launcher.
 */

#include "markers/presets/arguments.h"
#include "markers/presets/capture.h"
#include "markers/presets/preset.h"
#include "markers/presets/scalac/java_command.h"

#include <stdlib.h>
#include <string.h>

#define SCALA_2_PROFILER "scala/tools/nsc/profile/Profiler.class"
#define SCALA_3_PROFILER "dotty/tools/dotc/profile/Profiler.class"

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
	"-Yprofile-destination:" CAPTURE_PATH,
};

static struct part profile = {
	.what = "the phases",
	.hooks = HOOKS(CAPTURE_HOOK("open64")),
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

static void start_profile(struct call *call, int main_class,
                          const struct compiler *compiler)
{
	char **argv = call_pointer(call, 1),
	     **arguments = argv + main_class + 1;
	/* A launcher that has to set its library path execs itself. */
	bool flagged = arguments_match(arguments, flags[1]);

	preset_rename("scalac");
	if (!flagged && arguments_match(arguments, "-Yprofile-*"))
		part_fail(&profile, "it was asked for a profile of its own");
	else if (!java_path_holds(main_class, argv, "*scala*compiler*.jar",
	                          compiler->profiler))
		part_fail(&profile,
		          "no compiler's jar on its class path has a profiler");
	else if (capture_start(&profile) && !flagged)
		add_flags(call, main_class + 1);
}

static void launching(struct call *call)
{
	char **argv = call_pointer(call, 1);
	int main_class = java_main_class((int)call->arguments[0], argv);
	const struct compiler *compiler =
		main_class ? find_compiler(argv[main_class]) : NULL;

	if (compiler && compiles(argv + main_class + 1))
		start_profile(call, main_class, compiler);
}

static const struct hook launch = {
	.pattern = "JLI_Launch",
	.enter = launching,
	.entry_only = true,
};

/* Most java processes are not scalac, so a failure here gets no note. */
static void start(void)
{
	hooks_install("libjli*", &launch, 1);
}

const struct preset preset_scalac = {
	.start = start,
	.finish = capture_finish,
};
