// what: A signal handler that interrupts malloc or waitpid can fork, exec, wait and _exit.
// runs: 15
#include "case.h"
#include <sys/time.h>

enum {
	ROUNDS = 15
};

static volatile sig_atomic_t handled, right;

static void on_alarm(int sig)
{
	int saved = errno;
	right += IN_CHILD(_exit(sig)) == EXITED(SIGALRM);
	right += by_fork(leaf_path(), ARGV("leaf")) == 0;
	handled++;
	errno = saved;
}

static void on_terminate(int sig)
{
	_exit(sig == SIGTERM ? failures : 1);
}

int main(void)
{
	leaf_path();
	signal(SIGALRM, on_alarm);
	signal(SIGTERM, on_terminate);
	for (int round = 0; round < ROUNDS; round++) {
		setitimer(ITIMER_REAL,
		          &(struct itimerval){ .it_value = { 0, 500 } }, NULL);
		for (long i = 0; i < 10000000 && handled == round; i++) {
			void *volatile block = malloc(2000 + i % 5000);
			free(block);
			if (round % 2)
				waitpid(-1, NULL, WNOHANG);
		}
	}
	CHECK(right == 2 * ROUNDS);
	raise(SIGTERM);
	return 1;
}
