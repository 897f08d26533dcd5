// what: A program has only the children it starts, and one SIGCHLD for each.
// runs: 5
#include "case.h"

static volatile sig_atomic_t signals;

static void count(int sig)
{
	signals += sig == SIGCHLD;
}

int main(void)
{
	siginfo_t info;
	signal(SIGCHLD, count);
	CHECK(FAILS(waitpid(-1, NULL, WNOHANG | __WALL), ECHILD));
	CHECK(FAILS(waitid(P_ALL, 0, &info, WEXITED | WNOHANG), ECHILD));
	CHECK(leaf_five_ways() == 5);
	CHECK(signals == 5);
	CHECK(FAILS(waitpid(-1, NULL, WNOHANG | __WALL), ECHILD));
	return failures;
}
