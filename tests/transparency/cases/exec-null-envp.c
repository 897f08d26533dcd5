// what: A child started with a NULL or empty envp runs and inherits none of the program's variables.
// runs: 3
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf", "env", "COLOUR");
	char *empty[] = { NULL };
	pid_t pid;
	setenv("COLOUR", "green", 1);
	CHECK(IN_CHILD(execve(leaf_path(), argv, NULL)) == 0);
	CHECK(IN_CHILD(execve(leaf_path(), argv, empty)) == 0);
	CHECK(posix_spawn(&pid, leaf_path(), NULL, NULL, argv, NULL) == 0 &&
	      reap(pid) == 0);
	return failures;
}
