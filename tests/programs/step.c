/*
 * step [--ms=N] [--mb=N] [--burn] [--fork=N] [--vfork] [--kill] [WORD...]
 *      [-- COMMAND...]
 *
 * A build step of known duration and size. It fills N megabytes, runs COMMAND
 * if there is one, and holds them until N milliseconds have passed: asleep, or
 * with --burn until it has used that much CPU time. --fork and --vfork leave
 * the holding to children that share the memory. --kill ends it by SIGKILL.
 * Other words are ignored, and stand for the files of a real command.
 */

#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static char **words;

/* What follows `name` in the word that starts with it, or NULL. */
static const char *option(const char *name)
{
	for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
		if (strncmp(*word, name, strlen(name)) == 0)
			return *word + strlen(name);
	}
	return NULL;
}

static long number(const char *name)
{
	const char *value = option(name);

	return value ? strtol(value, NULL, 10) : 0;
}

static long now_ms(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool fill(size_t bytes)
{
	return bytes == 0 || mmap(NULL, bytes, PROT_READ | PROT_WRITE,
	                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE,
	                          -1, 0) != MAP_FAILED;
}

static bool run_command(void)
{
	char **word = words;
	int status = 0;
	pid_t child;

	while (*word && strcmp(*word, "--") != 0)
		word++;
	if (!*word || !*++word)
		return true;
	return posix_spawnp(&child, *word, NULL, NULL, word, environ) == 0 &&
	       waitpid(child, &status, 0) == child && status == 0;
}

static void sleep_until(long ms)
{
	struct timespec end = { ms / 1000, ms % 1000 * 1000000 };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

static void sleep_in_vfork(long until_ms)
{
	/* NOLINTBEGIN(*vfork,*Vfork): a lingering child is what is tested. */
	if (vfork() == 0) {
		sleep_until(until_ms);
		_exit(0);
	}
	/* NOLINTEND(*vfork,*Vfork) */
}

int main(int argc, char **argv)
{
	words = argv + (argc > 0);

	long ms = number("--ms="), until_ms = now_ms(CLOCK_MONOTONIC) + ms;

	if (!fill((size_t)number("--mb=") * 1000000) || !run_command())
		return 1;
	for (long forks = number("--fork="); forks > 0; forks--) {
		if (fork() == 0) {
			sleep_until(until_ms);
			_exit(0);
		}
	}
	if (option("--vfork"))
		sleep_in_vfork(until_ms);
	while (wait(NULL) > 0)
		;

	while (option("--burn") && now_ms(CLOCK_PROCESS_CPUTIME_ID) < ms) {
		for (volatile int turn = 0; turn < 100000; turn++)
			;
	}
	sleep_until(until_ms);
	return option("--kill") ? raise(SIGKILL) : 0;
}
