// what: With SIGCHLD ignored, children run but waiting for them fails with ECHILD.
// runs: 4
#include "case.h"

int main(void)
{
	signal(SIGCHLD, SIG_IGN);
	CHECK(FAILS(by_fork(leaf_path(), ARGV("leaf", "signals")), ECHILD));
	CHECK(FAILS(by_spawn(leaf_path(), ARGV("leaf", "say", "spawned")),
	            ECHILD));
	CHECK(FAILS(system("exec leaf say system"), ECHILD));
	CHECK(by_popen("exec leaf") == -1);
	CHECK(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
	return failures;
}
