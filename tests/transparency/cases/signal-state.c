// what: Blocked and ignored signals pass to children, and no handler is added.
// runs: 3
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf", "signals");
	sigset_t set;
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	sigprocmask(SIG_SETMASK, &set, NULL);
	signal(SIGPIPE, SIG_IGN);
	CHECK(by_fork(leaf_path(), argv) == 0);
	CHECK(by_vfork(leaf_path(), argv) == 0);
	CHECK(FAILS(execv("./missing", argv), ENOENT));
	CHECK(by_spawn(leaf_path(), argv) == 0);
	return failures;
}
