// what: system returns the shell's wait status, and system(NULL) finds a shell.
// runs: 3
#include "case.h"

int main(void)
{
	CHECK(system(NULL) != 0);
	CHECK(system("") == 0);
	CHECK(system("leaf exit 255") == EXITED(255));
	CHECK(system("leaf say \"$0\"") == 0);
	CHECK(system("./missing") == EXITED(127));
	CHECK(system("exec leaf raise 9") == SIGKILL);
	return failures;
}
