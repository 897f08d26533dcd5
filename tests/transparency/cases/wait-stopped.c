// what: Stops and continuations are reported, and the child's exit after them.
// runs: 1
#include "case.h"

int main(void)
{
	int release, status;
	pid_t pid = start_held_leaf(&release);

	if (pid <= 0)
		return 1;
	kill(pid, SIGSTOP);
	CHECK(waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status));
	kill(pid, SIGCONT);
	CHECK(waitpid(pid, &status, WCONTINUED) == pid && WIFCONTINUED(status));
	close(release);
	CHECK(reap(pid) == 0);
	return failures;
}
