/*
 * usage: count_signals SIGNAL [alone]
 * Writes its pid to `ready`, and prints how often SIGNAL came within a moment
 * of the first. With `alone` it leaves its process group beforehand.
 */

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct timespec first = { 20, 0 }, more = { 0, 200000000 };
	sigset_t wanted;
	int count = 0;

	if (argc < 2 || (argc > 2 && setpgid(0, 0) < 0))
		return 2;
	sigemptyset(&wanted);
	sigaddset(&wanted, (int)strtol(argv[1], NULL, 10));
	sigprocmask(SIG_BLOCK, &wanted, NULL);

	FILE *ready = fopen("ready", "w");
	if (!ready)
		return 2;
	fprintf(ready, "%d\n", getpid());
	fclose(ready);

	for (;;) {
		if (sigtimedwait(&wanted, NULL, count ? &more : &first) > 0)
			count++;
		else if (errno != EINTR)
			break;
	}
	printf("caught %d\n", count);
	return 0;
}
