// what: A thread can be cancelled in system, which kills its shell and restores the signals.
// runs: 1
#include "case.h"

static void *wait_in_system(void *unused)
{
	return system("leaf; echo >started; exec sleep 60") ? NULL : unused;
}

int main(void)
{
	struct sigaction action;
	pthread_t thread;
	void *result;

	pthread_create(&thread, NULL, wait_in_system, NULL);
	while (access("started", F_OK) != 0)
		usleep(1000);
	pthread_cancel(thread);
	CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
	CHECK(sigaction(SIGTERM, NULL, &action) == 0 &&
	      action.sa_handler == SIG_DFL);
	CHECK(FAILS(wait(NULL), ECHILD));
	return failures;
}
