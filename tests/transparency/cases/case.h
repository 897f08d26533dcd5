// Shorthand shared by the cases. Include it first.
#ifndef CASE_H
#define CASE_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// The number of CHECKs that did not hold; main returns it.
static int failures;

// Prints whether a condition holds.
#define CHECK(condition) check((condition), #condition)
// True if a call returns -1 with the given errno.
#define FAILS(call, error) (errno = 0, (call) == -1 && errno == (error))
// The wait status of a process that exited with this code.
#define EXITED(code) ((code) << 8)
#define ARGV(...) ((char *[]){ __VA_ARGS__, NULL })

// Prints a line without buffering, allocating or changing errno.
__attribute__((format(printf, 1, 2))) static inline void say(const char *format,
                                                             ...)
{
	char line[256];
	int saved = errno;
	va_list args;
	va_start(args, format);
	vsnprintf(line, sizeof line - 1, format, args);
	va_end(args);
	strcat(line, "\n");
	if (write(1, line, strlen(line)) < 0)
		failures++;
	errno = saved;
}

static inline void check(int holds, const char *text)
{
	say("%s: %s", holds ? "ok" : "WRONG", text);
	failures += !holds;
}

// Ends a case that this system cannot run.
static inline void skip(const char *reason)
{
	say("%s", reason);
	exit(77);
}

// The full path of leaf. Call it once before changing PATH or starting threads.
static inline char *leaf_path(void)
{
	static char path[PATH_MAX];
	if (path[0])
		return path;
	for (const char *dir = getenv("PATH"); dir && *dir;) {
		int length = strcspn(dir, ":");
		snprintf(path, sizeof path, "%.*s/leaf", length, dir);
		if (access(path, X_OK) == 0)
			return path;
		dir += length + (dir[length] == ':');
	}
	say("WRONG: leaf is not on PATH");
	exit(1);
}

static inline void write_file(const char *path, const char *text, mode_t mode)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
	if (fd < 0 || write(fd, text, strlen(text)) < 0 || close(fd) != 0)
		check(0, path);
}

// Reads to the end of a descriptor and closes it. The next call reuses the
// buffer.
static inline const char *read_all(int fd)
{
	static char text[4096];
	size_t used = 0;
	for (ssize_t n;
	     (n = read(fd, text + used, sizeof text - 1 - used)) > 0;)
		used += n;
	text[used] = '\0';
	close(fd);
	return text;
}

static inline int set_limit(int resource, rlim_t value)
{
	struct rlimit limit = { value, value };
	return setrlimit((__typeof__(RLIMIT_AS))resource, &limit);
}

// Waits for a child and returns its wait status, or -1.
static inline int reap(pid_t pid)
{
	int status;
	return pid > 0 && waitpid(pid, &status, 0) == pid ? status : -1;
}

#ifndef __cplusplus

// Evaluates a call in a forked child and yields the wait status. If the call
// returns, as a failed exec does, the child exits with errno.
#define IN_CHILD(call)                                                         \
	({                                                                     \
		pid_t pid_ = fork();                                           \
		if (pid_ == 0) {                                               \
			call;                                                  \
			_exit(errno);                                          \
		}                                                              \
		reap(pid_);                                                    \
	})

// Each of these runs a program and returns its wait status, or -1.
static inline int by_fork(const char *path, char **argv)
{
	return IN_CHILD(execv(path, argv));
}

static inline int by_vfork(const char *path, char **argv)
{
	pid_t pid = vfork();
	if (pid == 0) {
		execv(path, argv);
		_exit(127);
	}
	return reap(pid);
}

static inline int by_spawn(const char *path, char **argv)
{
	pid_t pid;
	return posix_spawn(&pid, path, NULL, NULL, argv, environ) == 0
	               ? reap(pid)
	               : -1;
}

static inline int by_popen(const char *command)
{
	FILE *stream = popen(command, "r");
	return stream ? pclose(stream) : -1;
}

// Runs leaf by fork, vfork, posix_spawn, system and popen. Returns how many of
// the five gave the right status.
static inline int leaf_five_ways(void)
{
	char **argv = ARGV("leaf", "exit", "7");
	int right = by_fork(leaf_path(), argv) == EXITED(7);
	right += by_vfork(leaf_path(), argv) == EXITED(7);
	right += by_spawn(leaf_path(), argv) == EXITED(7);
	right += system("leaf exit 7") == EXITED(7);
	right += by_popen("leaf exit 7") == EXITED(7);
	return right;
}

// Starts a leaf that stays alive until *release is closed, and returns once it
// is known to be running.
static inline pid_t start_held_leaf(int *release)
{
	int in[2], out[2];
	char byte = 'x';
	char *path = leaf_path();
	*release = -1;
	if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0)
		return -1;
	pid_t pid = fork();
	if (pid == 0) {
		dup2(in[0], 0);
		dup2(out[1], 1);
		execv(path, ARGV("leaf", "cat"));
		_exit(127);
	}
	close(out[1]);
	if (write(in[1], &byte, 1) != 1 || read(out[0], &byte, 1) != 1)
		check(0, "the held leaf answers");
	close(in[0]);
	close(out[0]);
	*release = in[1];
	return pid;
}

#endif
#endif
