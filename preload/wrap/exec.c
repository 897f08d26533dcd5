/* The exec family. libc calls execve internally, so each needs a wrapper. */

#include "session/execute.h"
#include "session/session.h"

#include <fcntl.h>
#include <stdarg.h>

static int exec_path(enum real_function function, const char *path,
                     char *const *argv, char *const *envp)
{
	bool search = function == REAL_execvp || function == REAL_execvpe;

	return traced_exec(&(struct exec_call){
		function, { AT_FDCWD, path, 0, search }, argv, envp });
}

/* Starting the session can change `environ`. */
static char *const *own_environment(void)
{
	session_is_recording();
	return environ;
}

PT_EXPORT int execv(const char *path, char *const argv[])
{
	return exec_path(REAL_execv, path, argv, own_environment());
}

PT_EXPORT int execve(const char *path, char *const argv[], char *const envp[])
{
	return exec_path(REAL_execve, path, argv, envp);
}

PT_EXPORT int execvp(const char *file, char *const argv[])
{
	return exec_path(REAL_execvp, file, argv, own_environment());
}

PT_EXPORT int execvpe(const char *file, char *const argv[], char *const envp[])
{
	return exec_path(REAL_execvpe, file, argv, envp);
}

PT_EXPORT int fexecve(int fd, char *const argv[], char *const envp[])
{
	struct target_name name = { fd, "", AT_EMPTY_PATH, false };

	return traced_exec(
		&(struct exec_call){ REAL_fexecve, name, argv, envp });
}

PT_EXPORT int execveat(int dir, const char *path, char *const argv[],
                       char *const envp[], int flags)
{
	struct target_name name = { dir, path, flags, false };

	return traced_exec(
		&(struct exec_call){ REAL_execveat, name, argv, envp });
}

static size_t count_arguments(const char *first, va_list rest)
{
	size_t count = 0;
	va_list counted;

	va_copy(counted, rest);
	for (const char *arg = first; arg; arg = va_arg(counted, const char *))
		count++;
	va_end(counted);
	return count;
}

/* The list is gathered on the stack, as libc itself does. */
static int exec_list(enum real_function function, const char *path,
                     const char *first, va_list rest)
{
	size_t count = count_arguments(first, rest);
	char *argv[count + 1];

	argv[0] = (char *)first;
	for (size_t i = 1; i <= count; i++)
		argv[i] = va_arg(rest, char *);
	return exec_path(function, path, argv,
	                 function == REAL_execve ? va_arg(rest, char *const *)
	                                         : own_environment());
}

#define EXEC_LIST(function, path, first)                                       \
	va_list rest;                                                          \
	va_start(rest, first);                                                 \
	int result = exec_list(function, path, first, rest);                   \
	va_end(rest);                                                          \
	return result

PT_EXPORT int execl(const char *path, const char *first, ...)
{
	EXEC_LIST(REAL_execv, path, first);
}

PT_EXPORT int execle(const char *path, const char *first, ...)
{
	EXEC_LIST(REAL_execve, path, first);
}

PT_EXPORT int execlp(const char *file, const char *first, ...)
{
	EXEC_LIST(REAL_execvp, file, first);
}
