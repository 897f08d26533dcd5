// what: A 32-bit child starts with no loader warning, and runs a child of its own.
// helper: child cc -m32
// runs: 3
#include "case.h"

#ifdef HELPER

int main(void)
{
	say("32-bit child");
	return by_fork(leaf_path(), ARGV("leaf", "exit", "7")) == EXITED(7) ? 0
	                                                                    : 1;
}

#else

int main(void)
{
	int status = by_fork("./child", ARGV("child"));
	if (status == EXITED(ENOEXEC) || status == EXITED(ENOENT))
		skip("this system cannot run such a program");
	CHECK(status == 0);
	CHECK(by_spawn("./child", ARGV("child")) == 0);
	CHECK(system("./child") == 0);
	return failures;
}

#endif
