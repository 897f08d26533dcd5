// what: Another library's constructor starts children before any preloaded constructor has run.
// helper: libearly.so cc -shared -fPIC
// build: -L. -learly -Wl,-rpath,$ORIGIN
// runs: 5
#include "case.h"

int early_result(void);

#ifdef HELPER

static int right;

__attribute__((constructor)) static void before_main(void)
{
	right = leaf_five_ways();
}

int early_result(void)
{
	return right;
}

#else

int main(void)
{
	CHECK(early_result() == 5);
	return failures;
}

#endif
