// what: A vfork child shares the parent's memory and runs no atfork handlers.
// runs: 0
#include "case.h"

static volatile int child_errno, handlers_run;

static void count_handler(void)
{
	handlers_run++;
}

int main(void)
{
	pthread_atfork(count_handler, count_handler, count_handler);
	pid_t pid = vfork();
	if (pid == 0) {
		execv("./missing", ARGV("missing"));
		child_errno = errno;
		_exit(9);
	}
	CHECK(child_errno == ENOENT);
	CHECK(reap(pid) == EXITED(9));
	CHECK(handlers_run == 0);
	CHECK(IN_CHILD(_exit(handlers_run)) == EXITED(2));
	CHECK(handlers_run == 2);
	return failures;
}
