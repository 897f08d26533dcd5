// what: A statically linked child starts, and runs a child of its own.
// helper: child cc -static
// runs: 3
#include "case.h"

#ifdef HELPER

int main(void)
{
	say("static child");
	return by_fork(leaf_path(), ARGV("leaf", "exit", "7")) == EXITED(7) ? 0
	                                                                    : 1;
}

#else

int main(void)
{
	CHECK(by_fork("./child", ARGV("child")) == 0);
	CHECK(by_spawn("./child", ARGV("child")) == 0);
	CHECK(system("./child") == 0);
	return failures;
}

#endif
