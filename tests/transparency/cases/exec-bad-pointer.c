// what: Unreadable arguments make execve fail with EFAULT, not crash.
// runs: 0
#include "case.h"
#include <sys/mman.h>

int main(void)
{
	void *bad =
		mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(FAILS(execve(bad, ARGV("leaf"), environ), EFAULT));
	CHECK(FAILS(execve(leaf_path(), bad, environ), EFAULT));
	CHECK(FAILS(execve(leaf_path(), ARGV("leaf", bad), environ), EFAULT));
	CHECK(FAILS(execve(leaf_path(), ARGV("leaf"), bad), EFAULT));
	return failures;
}
