// what: A child given an explicit environment sees exactly that, in order, with nothing added.
// runs: 2
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf", "environ");
	// Read-only, so that editing the caller's array in place crashes.
	static char *const envp[] = { "B=2",       "A=1",
		                      "B=3",       "EMPTY=",
		                      "NO_EQUALS", "LD_LIBRARY_PATH=lib",
		                      NULL };
	pid_t pid;
	CHECK(IN_CHILD(execve(leaf_path(), argv, envp)) == 0);
	CHECK(posix_spawn(&pid, leaf_path(), NULL, NULL, argv, envp) == 0 &&
	      reap(pid) == 0);
	return failures;
}
