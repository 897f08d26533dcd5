/* Starts `true` in each way there is, from functions with telling names. */

#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static char *const command[] = { "true", NULL };

static void by_fork(void)
{
	if (fork() == 0)
		_exit(execvp(*command, command));
}

static void by_vfork(void)
{
	/* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.vfork) */
	if (vfork() == 0) {
		execvp(*command, command);
		_exit(1);
	}
}

static void by_spawn(void)
{
	pid_t child;

	posix_spawnp(&child, *command, NULL, NULL, command, environ);
}

static void by_system(void)
{
	if (system(*command) != 0)
		exit(1);
}

static void by_popen(void)
{
	FILE *pipe = popen(*command, "r");

	if (!pipe || pclose(pipe) < 0)
		exit(1);
}

static void *start_all(void *result)
{
	by_fork();
	by_vfork();
	by_spawn();
	by_system();
	by_popen();
	while (wait(NULL) > 0)
		continue;
	return result;
}

/* Leaves about 5 KiB of a stack of 64. */
static void *start_deep(void *result)
{
	volatile char used[54 << 10];

	used[0] = 1;
	by_fork();
	wait(NULL);
	return used[0] ? result : NULL;
}

static void on_thread(void *(*work)(void *), size_t stack_size)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, stack_size);
	pthread_create(&thread, &attributes, work, NULL);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		start_all(NULL);
	else if (strcmp(argv[1], "deep") == 0)
		on_thread(start_deep, 64 << 10);
	else
		on_thread(start_all, 1 << 20);
	printf("%d\n", dup(0));
	return 0;
}
