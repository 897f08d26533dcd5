// what: A thread can exec after the main thread has left, while others spin.
// runs: 1
// status: 7
#include "case.h"

static void *spin(void *unused)
{
	while (sched_yield() == 0) {
	}
	return unused;
}

static void *execute(void *main_thread)
{
	pthread_join(*(pthread_t *)main_thread, NULL);
	execv(leaf_path(), ARGV("leaf", "exit", "7"));
	_exit(1);
}

int main(void)
{
	static pthread_t main_thread;
	pthread_t thread;

	leaf_path();
	main_thread = pthread_self();
	pthread_create(&thread, NULL, spin, NULL);
	pthread_create(&thread, NULL, execute, &main_thread);
	pthread_exit(NULL);
}
