// what: An argv 16 KB short of ARG_MAX gets through, and one beyond it fails with E2BIG.
// runs: 2
#include "case.h"

enum {
	COST = sizeof "1234567" + sizeof(char *)
};

static char **argv_of_size(long bytes)
{
	long count = bytes / COST;
	char **argv = calloc(count + 1, sizeof *argv);
	for (long i = 0; i < count; i++)
		argv[i] = "1234567";
	return argv;
}

int main(void)
{
	// ARG_MAX is a quarter of the stack limit.
	CHECK(set_limit(RLIMIT_STACK, 4 << 20) == 0);
	long limit = sysconf(_SC_ARG_MAX), room = limit - (16 << 10);
	for (char **entry = environ; *entry; entry++)
		room -= strlen(*entry) + 1 + sizeof(char *);
	// The count depends on the environment, so it is not printed.
	char **argv = argv_of_size(room);
	argv[1] = "exit";
	argv[2] = "44";
	CHECK(by_fork(leaf_path(), argv) == EXITED(44));
	CHECK(by_spawn(leaf_path(), argv) == EXITED(44));
	CHECK(FAILS(execv(leaf_path(), argv_of_size(limit + 4096)), E2BIG));
	return failures;
}
