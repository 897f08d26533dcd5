// what: A thread can be cancelled in waitpid, and the child is still there to reap.
// build: -pthread
// runs: 6
#include "case.h"

static int cleaned_up;

static void clean_up(void *flag)
{
	*(int *)flag = 1;
}

static void *wait_for(void *pid)
{
	pthread_cleanup_push(clean_up, &cleaned_up);
	waitpid(*(pid_t *)pid, NULL, 0);
	pthread_cleanup_pop(0);
	return NULL;
}

int main(void)
{
	pthread_t thread;
	void *result;
	int release;
	pid_t pid = start_held_leaf(&release);
	pthread_create(&thread, NULL, wait_for, &pid);
	usleep(20000); // the outcome is the same if the thread is not waiting
	               // yet
	pthread_cancel(thread);
	CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
	CHECK(cleaned_up);
	close(release);
	CHECK(reap(pid) == 0);
	CHECK(leaf_five_ways() == 5);
	return failures;
}
