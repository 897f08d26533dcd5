// what: A child has no extra descriptor open, however high its number.
// runs: 3
#include "case.h"

int main(void)
{
	CHECK(dup2(0, 20) == 20 && dup3(0, 21, O_CLOEXEC) == 21);
	CHECK(by_fork(leaf_path(), ARGV("leaf", "fds")) == 0);
	CHECK(by_spawn(leaf_path(), ARGV("leaf", "fds")) == 0);
	CHECK(system("leaf fds") == 0);
	return failures;
}
