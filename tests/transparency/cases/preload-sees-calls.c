// what: A later preloaded library that wraps only execv and waitpid sees exactly the program's calls.
// helper: libsecond.so cc -shared -fPIC
// runs: 1
#include "case.h"
#include <dlfcn.h>

#ifdef HELPER

int execv(const char *path, char *const argv[])
{
	typeof(execv) *next = dlsym(RTLD_NEXT, "execv");

	say("the second library saw execv of %s", argv[0]);
	return next(path, argv);
}

pid_t waitpid(pid_t pid, int *status, int options)
{
	typeof(waitpid) *next = dlsym(RTLD_NEXT, "waitpid");
	pid_t child = next(pid, status, options);

	say("the second library saw waitpid");
	return child;
}

#else

int main(int argc, char **argv)
{
	char list[PATH_MAX];

	if (argc > 1)
		return by_fork(leaf_path(), ARGV("leaf", "say", argv[1]));
	snprintf(list, sizeof list, "%s ./libsecond.so",
	         getenv("LD_PRELOAD") ?: "");
	setenv("LD_PRELOAD", list, 1);
	CHECK(by_spawn("./case", ARGV("case", "again")) == 0);
	return failures;
}

#endif
