// what: dlerror has nothing to tell at start, and keeps the program's own message across children.
// runs: 5
#include "case.h"
#include <dlfcn.h>

int main(void)
{
	CHECK(dlerror() == NULL);
	CHECK(dlopen("./absent.so", RTLD_NOW) == NULL);
	CHECK(leaf_five_ways() == 5);
	say("%s", dlerror() ?: "no message");
	return failures;
}
