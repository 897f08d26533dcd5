// what: Every wait function accepts NULL for its results.
// runs: 5
#include "case.h"

static pid_t start(void)
{
	pid_t pid;
	return posix_spawnp(&pid, "leaf", NULL, NULL, ARGV("leaf"), environ)
	               ? -2
	               : pid;
}

int main(void)
{
	pid_t pid = start();
	CHECK(wait(NULL) == pid);
	pid = start();
	CHECK(waitpid(pid, NULL, 0) == pid);
	pid = start();
	CHECK(wait3(NULL, 0, NULL) == pid);
	pid = start();
	CHECK(wait4(0, NULL, 0, NULL) == pid);
	pid = start();
	CHECK(waitid(P_PID, pid, NULL, WEXITED) == 0);
	CHECK(FAILS(wait(NULL), ECHILD));
	return failures;
}
