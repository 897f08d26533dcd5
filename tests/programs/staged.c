/*
 * usage: staged NAME ARGUMENT COMMAND...
 * A compiler in miniature. Within the phase NAME(ARGUMENT) it has a phase
 * "parse" with a GC pause, a thread named NAME with a phase "emit", and a phase
 * "link" in which it runs COMMAND.
 */

#include <phasetrace.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STEP_MICROSECONDS = 20 * 1000
};

static void *emit(void *name)
{
	prctl(PR_SET_NAME, name);
	phasetrace_begin("emit");
	usleep(STEP_MICROSECONDS);
	phasetrace_end();
	return NULL;
}

static void parse(void)
{
	phasetrace_begin("parse");
	usleep(STEP_MICROSECONDS);
	phasetrace_gc_begin();
	usleep(STEP_MICROSECONDS);
	phasetrace_gc_end();
	phasetrace_end();
}

static int run(char **command)
{
	int status = -1;
	pid_t child;

	phasetrace_begin("link");
	if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
		waitpid(child, &status, 0);
	phasetrace_end();
	return status;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc < 4)
		return 2;
	phasetrace_begin_with(argv[1], 1, (const char *const *)&argv[2]);
	if (pthread_create(&thread, NULL, emit, argv[1]) != 0)
		return 1;
	parse();
	pthread_join(thread, NULL);

	int status = run(argv + 3);
	phasetrace_end();
	return status != 0;
}
