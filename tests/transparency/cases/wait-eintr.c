// what: A signal interrupts waitpid with EINTR, unless its handler has SA_RESTART.
// runs: 1
#include "case.h"
#include <sys/time.h>

static int release;

static void do_nothing(int sig)
{
	(void)sig;
}

static void release_child(int sig)
{
	(void)sig;
	close(release);
}

static void set_timer(void (*handler)(int), int flags, long first_us,
                      long repeat_us)
{
	sigaction(
		SIGALRM,
		&(struct sigaction){ .sa_handler = handler, .sa_flags = flags },
		NULL);
	setitimer(ITIMER_REAL,
	          &(struct itimerval){ { 0, repeat_us }, { 0, first_us } },
	          NULL);
}

int main(void)
{
	int status = 12345;
	pid_t pid = start_held_leaf(&release);
	// The timer repeats, in case the first signal comes before the wait.
	set_timer(do_nothing, 0, 10000, 10000);
	int interrupted = FAILS(waitpid(pid, &status, 0), EINTR);
	set_timer(do_nothing, 0, 0, 0);
	CHECK(interrupted && status == 12345);
	set_timer(release_child, SA_RESTART, 10000, 0);
	CHECK(reap(pid) == 0);
	return failures;
}
