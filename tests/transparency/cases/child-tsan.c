// what: A child built with ThreadSanitizer starts, and runs children of its own.
// helper: child cc -fsanitize=thread
// runs: 2
#include "case.h"

#ifdef HELPER

int main(void)
{
	return by_fork(leaf_path(), ARGV("leaf")) || system("leaf");
}

#else

#include <sys/personality.h>

int main(void)
{
	// Its fixed layout clashes with the wider randomization of new kernels.
	if (personality(ADDR_NO_RANDOMIZE) < 0)
		skip("cannot turn off address randomization");
	CHECK(by_spawn("./child", ARGV("child")) == 0);
	return failures;
}

#endif
