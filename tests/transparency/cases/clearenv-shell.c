// what: After clearenv, every way to start a child works and passes on only what was set since.
// runs: 7
#include "case.h"

int main(void)
{
	char *folder = strdup(leaf_path());

	*strrchr(folder, '/') = '\0';
	clearenv();
	CHECK(by_fork(leaf_path(), ARGV("leaf", "environ")) == 0);
	setenv("PATH", folder, 1);
	free(folder);
	CHECK(leaf_five_ways() == 5);
	CHECK(system("echo \"$0 $# it's ${LD_PRELOAD-unset}\"; leaf env "
	             "LD_PRELOAD") == 0);
	CHECK(environ[0] && !environ[1]);
	return failures;
}
