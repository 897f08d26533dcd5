// what: posix_spawnp applies the signal mask, signal defaults, process group and session.
// runs: 3
#include "case.h"

static int spawn_with(short flags, char *verb)
{
	posix_spawnattr_t attr;
	sigset_t set;
	pid_t pid;
	posix_spawnattr_init(&attr);
	posix_spawnattr_setflags(&attr, flags);
	sigemptyset(&set);
	sigaddset(&set, SIGUSR1);
	posix_spawnattr_setsigmask(&attr, &set);
	posix_spawnattr_setsigdefault(&attr, &set);
	return posix_spawnp(&pid, "leaf", NULL, &attr, ARGV("leaf", verb),
	                    environ)
	               ? -1
	               : reap(pid);
}

int main(void)
{
	signal(SIGUSR1, SIG_IGN);
	signal(SIGUSR2, SIG_IGN);
	CHECK(spawn_with(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF,
	                 "signals") == 0);
	CHECK(spawn_with(POSIX_SPAWN_SETPGROUP, "state") == 0);
	CHECK(spawn_with(POSIX_SPAWN_SETSID, "state") == 0);
	return failures;
}
