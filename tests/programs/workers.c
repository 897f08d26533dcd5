/*
 * usage: workers THREADS MS join|leave
 * Each thread uses that much CPU time. Then it is joined, or is left asleep
 * while the process exits.
 */

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
	MOST_THREADS = 64
};

static long milliseconds;
static bool joins;
static sem_t done;

static void *work(void *unused)
{
	struct timespec used = { 0 };

	while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < milliseconds)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	sem_post(&done);
	if (!joins)
		pause();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t threads[MOST_THREADS];
	long count = argc == 4 ? strtol(argv[1], NULL, 10) : 0;

	if (count < 1 || count > MOST_THREADS)
		return 2;
	milliseconds = strtol(argv[2], NULL, 10);
	joins = strcmp(argv[3], "join") == 0;
	sem_init(&done, 0, 0);
	for (long i = 0; i < count; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	for (long i = 0; i < count; i++) {
		if (joins)
			pthread_join(threads[i], NULL);
		else
			sem_wait(&done);
	}
	return 0;
}
