// what: Children run quietly after the program drops from root to user nobody.
// runs: 5
// short: the trace is private to root
#include "case.h"
#include <grp.h>

enum {
	NOBODY = 65534
};

int main(void)
{
	leaf_path();
	if (setgroups(0, NULL) != 0 || setgid(NOBODY) != 0 ||
	    setuid(NOBODY) != 0)
		skip("needs root");
	if (access(leaf_path(), X_OK) != 0)
		skip("user nobody cannot reach the temporary folder");
	CHECK(getuid() == NOBODY && geteuid() == NOBODY);
	CHECK(leaf_five_ways() == 5);
	return failures;
}
