// what: A program started with stdin, stdout and stderr closed finds them still closed.
// runs: 5
#include "case.h"

static int all_closed(void)
{
	return FAILS(fcntl(0, F_GETFD), EBADF) &&
	       FAILS(fcntl(1, F_GETFD), EBADF) &&
	       FAILS(fcntl(2, F_GETFD), EBADF);
}

// Has nowhere to print, so the exit status names the step that went wrong.
static int without_stdio(void)
{
	if (!all_closed())
		return 101;
	if (leaf_five_ways() != 5)
		return 102;
	return all_closed() ? 0 : 103;
}

int main(int argc, char **argv)
{
	if (argc > 1)
		return without_stdio();
	int status = IN_CHILD((close(0), close(1), close(2),
	                       execv(argv[0], ARGV("case", "again"))));
	say("exit status %d", WEXITSTATUS(status));
	CHECK(status == 0);
	return failures;
}
