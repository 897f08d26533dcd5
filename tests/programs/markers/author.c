/* A compiler that uses phasetrace.h. It is both C and C++. */

#include <phasetrace.h>

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void compile(void)
{
	char file[] = "main.x";
	const char *args[] = { file, "-O2" };

	phasetrace_begin_with("compile", 2, args);
	file[0] = '\0';
	phasetrace_begin("parse");
	usleep(10 * 1000);
	phasetrace_gc_begin();
	usleep(20 * 1000);
	phasetrace_gc_end();
	phasetrace_end();
	for (int i = 0; i < 1000; i++) {
		phasetrace_begin("token");
		phasetrace_end();
	}
	phasetrace_end();
}

static long long now_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Prints how long its short phases took, from inside them and from outside. */
static void spin(void)
{
	long long inside_ns = 0, outside_ns = 0;

	for (int i = 0; i < 10000; i++) {
		long long before = now_ns();

		phasetrace_begin("spin");

		long long start = now_ns(), end = start;
		while (end - start < 5000)
			end = now_ns();
		phasetrace_end();
		outside_ns += now_ns() - before;
		inside_ns += end - start;
	}
	printf("%lld %lld ", inside_ns, outside_ns);
}

static void misuse(void)
{
	static char huge[1 << 20];
	const char *args[] = { huge, NULL, huge };

	memset(huge, 'x', sizeof huge - 1);
	phasetrace_end();
	phasetrace_gc_end();
	phasetrace_begin(NULL);
	phasetrace_begin_with(huge, 3, args);
	for (int i = 0; i < 5000; i++)
		phasetrace_begin_with("deep", 1, NULL);
	for (int i = 0; i < 5002; i++)
		phasetrace_end();
	phasetrace_begin("open");
}

int main(int argc, char **argv)
{
	errno = EDOM;
	if (argc > 1 && strcmp(argv[1], "misuse") == 0)
		misuse();
	else if (argc > 1)
		spin();
	else
		compile();
	printf("%d\n", errno == EDOM);
	return 0;
}
