// what: wait4 reports the peak memory of that one child, and getrusage the largest so far.
// runs: 2
#include "case.h"

enum {
	BIG_KIB = 48 << 10
};

static long peak_kib(char *mebibytes)
{
	struct rusage usage = { 0 };
	pid_t pid;
	int status;
	if (posix_spawnp(&pid, "leaf", NULL, NULL,
	                 ARGV("leaf", "touch", mebibytes), environ) != 0)
		return -1;
	return wait4(pid, &status, 0, &usage) == pid && status == 0
	               ? usage.ru_maxrss
	               : -1;
}

int main(void)
{
	long big = peak_kib("50"), small = peak_kib("1");
	struct rusage children;
	CHECK(big >= BIG_KIB && big < 2 * BIG_KIB);
	CHECK(small > 0 && small < BIG_KIB);
	CHECK(getrusage(RUSAGE_CHILDREN, &children) == 0 &&
	      children.ru_maxrss == big);
	return failures;
}
