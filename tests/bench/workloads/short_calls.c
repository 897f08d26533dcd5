/* Prints the nanoseconds of CPU time that one call of short_call() takes. */

#include <stdio.h>
#include <time.h>

enum {
	CALLS = 2 * 1000 * 1000
};

static volatile int total;

__attribute__((noinline)) void short_call(int number)
{
	total = number;
}

int main(void)
{
	clock_t start = clock();

	for (int i = 0; i < CALLS; i++)
		short_call(i);
	printf("%.1f\n",
	       (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / CALLS);
	return 0;
}
