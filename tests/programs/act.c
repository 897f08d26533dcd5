/*
 * usage: act STEP...
 * A process of known size and cost. Its steps, in order:
 *   hold MB     touch that much new memory
 *   rewrite MB  write again to that much of what was last held
 *   spin MS     use that much CPU time
 *   sleep MS
 *   fork N      N children take the remaining steps, and it waits for them
 *   keep MS     a child sleeps for that long, while it takes the remaining
 * steps vfork MS    a child borrows its memory for that long leave 0     a
 * child takes the remaining steps, and it exits at once
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	MEGABYTE = 1000 * 1000,
	SMALLEST_PAGE = 4096,
};

static volatile char *held;

static void touch(long megabytes)
{
	for (long at = 0; held && at < megabytes * MEGABYTE;
	     at += SMALLEST_PAGE)
		held[at] = 1;
}

static void hold(long megabytes)
{
	held = malloc(megabytes * MEGABYTE);
	touch(megabytes);
}

static void spin(long milliseconds)
{
	clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);

	while (clock() < end)
		continue;
}

static void rest(long milliseconds)
{
	usleep(milliseconds * 1000);
}

static void multiply(long children)
{
	for (long i = 0; i < children; i++) {
		if (fork() == 0)
			return;
	}
	while (wait(NULL) > 0)
		continue;
	exit(0);
}

static void keep(long milliseconds)
{
	if (fork() != 0)
		return;
	rest(milliseconds);
	exit(0);
}

static void lend(long milliseconds)
{
	/* NOLINTBEGIN(clang-analyzer-*fork) */
	if (vfork() == 0) {
		rest(milliseconds);
		_exit(0);
	}
	/* NOLINTEND(clang-analyzer-*fork) */
	wait(NULL);
}

static void leave(long status)
{
	if (fork() != 0)
		exit((int)status);
}

static const struct {
	const char *name;
	void (*take)(long amount);
} steps[] = {
	{ "hold", hold },   { "rewrite", touch }, { "spin", spin },
	{ "sleep", rest },  { "fork", multiply }, { "vfork", lend },
	{ "leave", leave }, { "keep", keep },
};

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2) {
		size_t step = 0;

		while (strcmp(steps[step].name, argv[i]) != 0) {
			if (++step == sizeof steps / sizeof *steps)
				return 2;
		}
		steps[step].take(strtol(argv[i + 1], NULL, 10));
	}
	return 0;
}
