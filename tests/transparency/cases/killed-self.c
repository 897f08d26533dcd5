// what: When the top program dies of SIGTERM, its caller sees status 143 and no message.
// status: 143
// runs: 1
#include "case.h"

int main(void)
{
	CHECK(by_fork(leaf_path(), ARGV("leaf")) == 0);
	signal(SIGTERM, SIG_DFL);
	raise(SIGTERM);
	return 1;
}
