// what: A thread with a 16 KB stack can start children.
// build: -pthread -Wl,-z,now
// runs: 5
#include "case.h"

static void *spawn(void *right)
{
	*(int *)right = leaf_five_ways();
	return NULL;
}

int main(void)
{
	pthread_attr_t attr;
	pthread_t thread;
	int right = 0;
	leaf_path();
	pthread_attr_init(&attr);
	if (pthread_attr_setstacksize(&attr, 16 << 10) != 0)
		skip("the smallest thread stack is larger than 16 KB");
	// A wide guard, so that a large frame cannot step over it.
	pthread_attr_setguardsize(&attr, 1 << 20);
	CHECK(pthread_create(&thread, &attr, spawn, &right) == 0 &&
	      pthread_join(thread, NULL) == 0);
	CHECK(right == 5);
	return failures;
}
