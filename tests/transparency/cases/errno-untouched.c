// what: errno is zero when main starts, and successful calls leave it alone.
// runs: 2
#include "case.h"

int main(void)
{
	CHECK(errno == 0);
	char *path = leaf_path();
	errno = EDOM;
	pid_t pid = fork();
	if (pid == 0) {
		if (errno == EDOM)
			execv(path, ARGV("leaf"));
		_exit(1);
	}
	CHECK(errno == EDOM);
	CHECK(reap(pid) == 0 && errno == EDOM);
	CHECK(by_spawn(path, ARGV("leaf")) == 0 && errno == EDOM);
	return failures;
}
