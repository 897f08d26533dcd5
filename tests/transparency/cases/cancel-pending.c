// what: fork and execv are not cancellation points, so a pending cancel does not stop them.
// build: -pthread
// runs: 1
#include "case.h"

static pid_t pid = -1;

static void *fork_while_cancelled(void *path)
{
	pthread_cancel(pthread_self());
	pid = fork();
	if (pid == 0) {
		execv(path, ARGV("leaf", "exit", "7"));
		_exit(127);
	}
	pthread_testcancel();
	return NULL;
}

int main(void)
{
	pthread_t thread;
	void *result;
	pthread_create(&thread, NULL, fork_while_cancelled, leaf_path());
	CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
	CHECK(reap(pid) == EXITED(7));
	return failures;
}
