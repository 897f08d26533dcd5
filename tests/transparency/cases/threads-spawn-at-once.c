// what: Threads that all start children at once each get their own child's status.
// runs: 160
#include "case.h"

enum {
	THREADS = 8,
	ROUNDS = 4
};

static void *start_children(void *right)
{
	for (int round = 0; round < ROUNDS; round++)
		*(int *)right += leaf_five_ways();
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];
	int right[THREADS] = { 0 };

	leaf_path();
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, start_children, &right[i]);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		CHECK(right[i] == 5 * ROUNDS);
	}
	return failures;
}
