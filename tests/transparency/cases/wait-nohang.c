// what: WNOHANG returns 0 for a running child and leaves the status unwritten.
// runs: 1
#include "case.h"

int main(void)
{
	int release, status = 12345;
	siginfo_t info = { .si_pid = 1 };
	pid_t pid = start_held_leaf(&release);
	CHECK(waitpid(pid, &status, WNOHANG) == 0);
	CHECK(waitpid(-1, &status, WNOHANG) == 0);
	CHECK(FAILS(waitpid(pid, &status, WNOWAIT), EINVAL));
	CHECK(status == 12345);
	CHECK(waitid(P_ALL, 0, &info, WEXITED | WNOHANG) == 0 &&
	      info.si_pid == 0);
	close(release);
	CHECK(reap(pid) == 0);
	return failures;
}
