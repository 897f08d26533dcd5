// what: Children start within 16 MB of address space, even when the parent has used it all.
// runs: 7
#include "case.h"
#include <sys/mman.h>

int main(void)
{
	CHECK(set_limit(RLIMIT_AS, 16 << 20) == 0);
	CHECK(leaf_five_ways() == 5);
	for (int page = 0; page < 4096; page++)
		if (mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		         0) == MAP_FAILED)
			break;
	CHECK(errno == ENOMEM);
	CHECK(by_fork(leaf_path(), ARGV("leaf")) == 0);
	CHECK(by_vfork(leaf_path(), ARGV("leaf")) == 0);
	return failures;
}
