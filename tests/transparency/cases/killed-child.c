// what: A child that dies of a signal is reported with that signal.
// runs: 4
#include "case.h"

static int killed_by(int status, int sig)
{
	return WIFSIGNALED(status) && WTERMSIG(status) == sig;
}

int main(void)
{
	int release;
	set_limit(RLIMIT_CORE, 0);
	CHECK(killed_by(by_fork(leaf_path(), ARGV("leaf", "raise", "11")),
	                SIGSEGV));
	CHECK(killed_by(by_vfork(leaf_path(), ARGV("leaf", "raise", "6")),
	                SIGABRT));
	CHECK(killed_by(by_spawn(leaf_path(), ARGV("leaf", "raise", "9")),
	                SIGKILL));
	pid_t pid = start_held_leaf(&release);
	CHECK(pid > 0 && kill(pid, SIGKILL) == 0 &&
	      killed_by(reap(pid), SIGKILL));
	return failures;
}
