/*
 * usage: starter START WAIT MEGABYTES PATH ARGUMENT
 * Touches that much memory, starts `PATH ARGUMENT` and waits for it with the
 * functions named. Prints its own VmHWM in bytes, and exits as the child did.
 */

#define _GNU_SOURCE 1
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile char *held;

static bool is(const char *word, const char *name)
{
	return strcmp(word, name) == 0;
}

static _Noreturn void execute(const char *way, char **argv)
{
	if (is(way, "execve"))
		execve(*argv, argv, environ);
	else if (is(way, "execvp"))
		execvp(*argv, argv);
	else if (is(way, "execvpe"))
		execvpe(*argv, argv, environ);
	else if (is(way, "execl"))
		execl(*argv, argv[0], argv[1], NULL);
	else if (is(way, "execlp"))
		execlp(*argv, argv[0], argv[1], NULL);
	else if (is(way, "execle"))
		execle(*argv, argv[0], argv[1], NULL, environ);
	else if (is(way, "fexecve"))
		fexecve(open(*argv, O_RDONLY), argv, environ);
	else if (is(way, "execveat"))
		execveat(AT_FDCWD, *argv, argv, environ, 0);
	else
		execv(*argv, argv);
	_exit(127);
}

static pid_t start(const char *way, char **argv)
{
	pid_t pid = -1;

	if (is(way, "posix_spawn")) {
		posix_spawn(&pid, *argv, NULL, NULL, argv, environ);
	} else if (is(way, "posix_spawnp")) {
		posix_spawnp(&pid, *argv, NULL, NULL, argv, environ);
	} else if (is(way, "vfork")) {
		pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork)
		                */
		if (pid == 0) {
			execv(*argv, argv);
			_exit(127);
		}
	} else {
		pid = is(way, "_Fork") ? _Fork() : fork();
		if (pid == 0)
			execute(way, argv);
	}
	return pid;
}

static int finish(const char *way, pid_t pid)
{
	siginfo_t info;
	int status = -1;

	if (is(way, "wait"))
		wait(&status);
	else if (is(way, "wait3"))
		wait3(&status, 0, NULL);
	else if (is(way, "wait4"))
		wait4(pid, &status, 0, NULL);
	else if (is(way, "waitid") && waitid(P_PID, pid, &info, WEXITED) == 0)
		status = W_EXITCODE(info.si_status, 0);
	else
		waitpid(pid, &status, 0);
	return status;
}

static int run(const char *starting, const char *waiting, char **argv)
{
	char command[4096];

	snprintf(command, sizeof command, "exec '%s' %s", argv[0], argv[1]);
	if (is(starting, "system"))
		return system(command);
	if (is(starting, "popen")) {
		FILE *pipe = popen(command, "w");
		return pipe ? pclose(pipe) : -1;
	}
	return finish(waiting, start(starting, argv));
}

static void print_peak(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];

	if (!status)
		exit(1);
	while (fgets(line, sizeof line, status)) {
		if (strncmp(line, "VmHWM:", 6) == 0)
			printf("%lld\n", strtoll(line + 6, NULL, 10) * 1024);
	}
	fclose(status);
}

int main(int argc, char **argv)
{
	if (argc != 6)
		return 2;

	long size = strtol(argv[3], NULL, 10) * 1000 * 1000;
	held = malloc(size + 1);
	for (long at = 0; at < size; at += 4096)
		held[at] = 1;

	int status = run(argv[1], argv[2], &argv[4]);
	print_peak();
	return WEXITSTATUS(status);
}
