// what: waitid with WNOWAIT reports an exit and leaves the child to be reaped.
// runs: 1
#include "case.h"

int main(void)
{
	pid_t pid;
	CHECK(posix_spawnp(&pid, "leaf", NULL, NULL, ARGV("leaf", "exit", "7"),
	                   environ) == 0);
	for (int i = 0; i < 2; i++) {
		siginfo_t info = { 0 };
		CHECK(waitid(P_PID, pid, &info, WEXITED | WNOWAIT) == 0);
		CHECK(info.si_pid == pid && info.si_code == CLD_EXITED &&
		      info.si_status == 7);
	}
	CHECK(reap(pid) == EXITED(7));
	CHECK(FAILS(waitpid(pid, NULL, 0), ECHILD));
	return failures;
}
