// what: With a file size limit of zero, a program that writes no file gets no SIGXFSZ.
// runs: 5
// short: the limit forbids writing the trace
#include "case.h"

static int limited(void)
{
	signal(SIGXFSZ, SIG_DFL);
	return set_limit(RLIMIT_FSIZE, 0) == 0 ? leaf_five_ways() : 0;
}

int main(void)
{
	// The limit is set in a child because stdout may be a file.
	CHECK(IN_CHILD(exit(limited())) == EXITED(5));
	return failures;
}
