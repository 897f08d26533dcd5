// what: A program that starts no thread has exactly one, as unshare(CLONE_NEWUSER) requires.
// runs: 5
#include "case.h"
#include <sched.h>

static int has_one_thread(void)
{
	return strstr(read_all(open("/proc/self/status", O_RDONLY)),
	              "\nThreads:\t1\n") != NULL;
}

int main(void)
{
	CHECK(has_one_thread());
	CHECK(leaf_five_ways() == 5);
	CHECK(has_one_thread());
	// The system may forbid this; the answer only has to be the same both
	// times.
	say("unshare: %s",
	    unshare(CLONE_NEWUSER) == 0 ? "done" : strerror(errno));
	return failures;
}
