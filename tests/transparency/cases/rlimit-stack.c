// what: Children start with a stack limit of 64 KB.
// runs: 5
#include "case.h"

int main(void)
{
	CHECK(set_limit(RLIMIT_STACK, 64 << 10) == 0);
	CHECK(leaf_five_ways() == 5);
	return failures;
}
