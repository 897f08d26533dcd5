/*
 * usage: newer_calls CALL PROGRAM
 * Runs PROGRAM by way of a call that only newer glibcs have, and exits with its
 * status, or with 77 if this glibc lacks the call.
 */

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	BY_PIDFD = 3, /* P_PIDFD */
	SKIP = 77
};

static int spawn_for_pidfd(const char *call, char **argv)
{
	typeof(posix_spawn) *spawn = dlsym(RTLD_DEFAULT, call);
	siginfo_t info;
	int pidfd;
	int error = spawn ? spawn(&pidfd, *argv, NULL, NULL, argv, environ)
	                  : ENOSYS;

	if (error)
		return error == ENOSYS ? SKIP : 1;
	return waitid((idtype_t)BY_PIDFD, (id_t)pidfd, &info, WEXITED)
	               ? 1
	               : info.si_status;
}

int main(int argc, char **argv)
{
	struct rusage usage = { 0 };
	pid_t child;
	int status;

	if (argc != 3)
		return 1;
	if (strncmp(argv[1], "pidfd", 5) == 0)
		return spawn_for_pidfd(argv[1], argv + 2);
	if (posix_spawn(&child, argv[2], NULL, NULL, argv + 2, environ) != 0)
		return 1;

	pid_t reaped = strcmp(argv[1], "wait3") == 0
	                       ? wait3(&status, 0, &usage)
	                       : wait4(child, &status, 0, &usage);
	return reaped == child && usage.ru_maxrss > 0 ? WEXITSTATUS(status) : 1;
}
