// what: An argv that fills ARG_MAX to the last byte gets through, leaving no room for extra variables.
// runs: 1
#include "case.h"

enum {
	CHUNK = 65536
};

int main(void)
{
	static char filler[CHUNK + 1];
	char *argv[32] = { "leaf", "args" }, *empty[] = { NULL };
	memset(filler, 'x', CHUNK);
	CHECK(symlink(leaf_path(), "leaf") == 0);
	CHECK(set_limit(RLIMIT_STACK, 4 << 20) == 0);

	// The kernel counts the path, each string and a pointer to each string.
	long overhead = 1 + sizeof(char *);
	long room = sysconf(_SC_ARG_MAX) - sizeof "./leaf" - 2 * (4 + overhead);
	int last = 2;
	for (; room > CHUNK; room -= CHUNK + overhead)
		argv[last++] = filler;
	argv[last] = filler + CHUNK - (room - overhead);
	CHECK(IN_CHILD(execve("./leaf", argv, empty)) == 0);
	argv[last]--; // one byte more
	CHECK(IN_CHILD(execve("./leaf", argv, empty)) == EXITED(E2BIG));
	return failures;
}
