// what: After vfork and exec, the parent's locals and errno are intact.
// runs: 8
#include "case.h"

// Enough live values to fill the callee-saved registers.
__attribute__((noinline)) static int survives(const char *path,
                                              volatile long *seed)
{
	long a = *seed + 1, b = *seed * 3, c = *seed ^ 5, d = *seed - 7,
	     e = *seed << 2;
	volatile char frame[64];
	for (int i = 0; i < 64; i++)
		frame[i] = i;
	errno = EDOM;
	pid_t pid = vfork();
	if (pid == 0) {
		execv(path, ARGV("leaf", "exit", "3"));
		_exit(127);
	}
	int intact = errno == EDOM;
	for (int i = 0; i < 64; i++)
		intact &= frame[i] == i;
	intact &= a == *seed + 1 && b == *seed * 3 && c == (*seed ^ 5);
	intact &= d == *seed - 7 && e == *seed << 2;
	return reap(pid) == EXITED(3) && intact;
}

int main(void)
{
	for (volatile long seed = 100; seed < 108; seed++)
		CHECK(survives(leaf_path(), &seed));
	return failures;
}
