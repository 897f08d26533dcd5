// what: Another preloaded library stays in force, whether put first, put last or set alone.
// helper: libsecond.so cc -shared -fPIC
// runs: 3
#include "case.h"
#include <dlfcn.h>

#ifdef HELPER

static int (*next_execve)(const char *, char *const[], char *const[]);

__attribute__((constructor)) static void find_next(void)
{
	next_execve = dlsym(RTLD_NEXT, "execve");
}

int execve(const char *path, char *const argv[], char *const envp[])
{
	say("the second library saw execve");
	return next_execve(path, argv, envp);
}

#else

// Runs this program again, with the library between two other lists.
static int with_preload(const char *before, const char *after)
{
	char *library = realpath("libsecond.so", NULL), *list;
	if (asprintf(&list, "%s%s%s%s%s", before, *before ? ":" : "", library,
	             *after ? ":" : "", after) < 0)
		return -1;
	return IN_CHILD((setenv("LD_PRELOAD", list, 1),
	                 execv("./case", ARGV("case", "again"))));
}

int main(int argc, char **argv)
{
	if (argc > 1)
		return execve(leaf_path(), ARGV("leaf", "say", argv[1]),
		              environ);
	const char *inherited = getenv("LD_PRELOAD") ?: "";
	CHECK(with_preload("", inherited) == 0);
	CHECK(with_preload(inherited, "") == 0);
	CHECK(with_preload("", "") == 0);
	return failures;
}

#endif
