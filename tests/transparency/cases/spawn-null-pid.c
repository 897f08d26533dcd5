// what: posix_spawn and posix_spawnp accept a NULL pid pointer.
// runs: 2
#include "case.h"

int main(void)
{
	char **argv = ARGV("leaf", "exit", "7");
	int status;
	CHECK(posix_spawn(NULL, leaf_path(), NULL, NULL, argv, environ) == 0);
	CHECK(wait(&status) > 0 && status == EXITED(7));
	CHECK(posix_spawnp(NULL, "leaf", NULL, NULL, argv, environ) == 0);
	CHECK(wait(&status) > 0 && status == EXITED(7));
	return failures;
}
