// what: Children run after chdir and umask, even in a deleted folder, and leave no files there.
// runs: 11
#include "case.h"

int main(void)
{
	CHECK(mkdir("sub", 0755) == 0 && chdir("sub") == 0);
	umask(0777);
	CHECK(leaf_five_ways() == 5);
	CHECK(by_fork(leaf_path(), ARGV("leaf", "state")) == 0);
	CHECK(rmdir("../sub") == 0); // fails unless the folder is empty
	CHECK(leaf_five_ways() == 5);
	CHECK(umask(0) == 0777);
	return failures;
}
