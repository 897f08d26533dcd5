// what: New descriptors get the same numbers, before and after starting children.
// runs: 5
#include "case.h"

static void open_three(const char *when)
{
	for (int i = 0; i < 3; i++)
		say("%s: %d", when, open("/dev/null", O_RDONLY));
}

int main(void)
{
	open_three("at start");
	CHECK(leaf_five_ways() == 5);
	open_three("after children");
	CHECK(IN_CHILD((open_three("in a child"), _exit(0))) == 0);
	return failures;
}
