#include "session/summary.h"

#include "format/variables.h"
#include "session/handoff.h"
#include "session/library.h"
#include "session/session.h"
#include "sys/kernel.h"
#include "sys/pages.h"
#include "sys/real.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	HELPER_STACK_SIZE = 16 << 10,
	/* Above the descriptors that an exit handler may expect to be given. */
	FIRST_SPARE_DESCRIPTOR = 63,
};

#define INSTALLED_COMMAND "../bin/" PT_COMMAND_FILE

int __cxa_thread_atexit_impl(void (*handler)(void *), void *argument,
                             void *library);

static struct {
	atomic_uint flags;
	pid_t pid;
	int stderr_fd;
	dev_t stderr_device;
	ino_t stderr_inode;
} pending;

/* Shared with the two helper processes, which run in our address space. */
struct helper_job {
	_Alignas(16) char stacks[2][HELPER_STACK_SIZE];
	typeof(clone) *clone;
	const char *argv[5];
	char *command;
	char *envp[];
};

void summary_inherit(uint32_t flags, pid_t pid)
{
	struct stat status;

	if (!(flags & SUMMARY_PENDING))
		return;

	sys_stat(STDERR_FILENO, "", &status, AT_EMPTY_PATH);
	pending.flags = flags & (SUMMARY_PENDING | OUTPUT_IS_TEMPORARY);
	pending.pid = pid;
	pending.stderr_fd = STDERR_FILENO;
	pending.stderr_device = status.st_dev;
	pending.stderr_inode = status.st_ino;
}

uint32_t summary_pending(pid_t pid)
{
	return pid == pending.pid ? pending.flags : 0;
}

static void keep_stderr(void *unused)
{
	(void)unused;
	if (!session_is_recording() || !summary_pending(sys_getpid()))
		return;

	long fd = SYSCALL(SYS_fcntl, STDERR_FILENO, F_DUPFD_CLOEXEC,
	                  FIRST_SPARE_DESCRIPTOR);
	if (fd >= 0)
		pending.stderr_fd = (int)fd;
}

/* exit runs a thread's destructors before any other handler. */
void summary_watch_stderr(void)
{
	if (pending.flags && LIBC(__cxa_thread_atexit_impl))
		LIBC(__cxa_thread_atexit_impl)(keep_stderr, NULL, &pending);
}

/* By now descriptor 2 could be a file that the program is writing. */
static bool stderr_is_the_same(void)
{
	struct stat status;

	return sys_stat(pending.stderr_fd, "", &status, AT_EMPTY_PATH) == 0 &&
	       status.st_dev == pending.stderr_device &&
	       status.st_ino == pending.stderr_inode;
}

/* Even without stderr the command runs, to remove a temporary trace. */
static void redirect_output(void)
{
	long fd = pending.stderr_fd;

	if (!stderr_is_the_same())
		fd = SYSCALL(SYS_openat, AT_FDCWD, "/dev/null", O_WRONLY);
	SYSCALL(SYS_dup3, fd, STDOUT_FILENO, 0);
	SYSCALL(SYS_dup3, fd, STDERR_FILENO, 0);
}

static int execute_command(void *shared)
{
	struct helper_job *job = shared;
	char *name = put_text(job->command, library_dir());

	redirect_output();
	put_text(name, PT_COMMAND_FILE);
	SYSCALL(SYS_execve, job->command, job->argv, job->envp);
	put_text(name, INSTALLED_COMMAND);
	SYSCALL(SYS_execve, job->command, job->argv, job->envp);
	return 1;
}

static void run_helper(struct helper_job *job, int (*helper)(void *),
                       char *stack)
{
	int pid = job->clone(helper, stack + HELPER_STACK_SIZE,
	                     CLONE_VM | CLONE_VFORK, job);
	if (pid > 0)
		SYSCALL(SYS_wait4, pid, NULL, __WALL, NULL);
}

/*
 * A child with no exit signal is invisible to the program's wait calls, but
 * exec would reset that signal to SIGCHLD. So this child runs a grandchild.
 */
static int run_intermediate(void *shared)
{
	struct helper_job *job = shared;

	run_helper(job, execute_command, job->stacks[1]);
	return 0;
}

static void prepare(struct helper_job *job, size_t entries, const char *trace,
                    bool temporary)
{
	const char **arg = job->argv;
	char **kept = job->envp;

	*arg++ = PT_COMMAND_FILE;
	*arg++ = PT_SUMMARY_COMMAND;
	if (temporary)
		*arg++ = PT_SUMMARY_TEMPORARY;
	*arg = trace;

	for (size_t i = 0; i < entries && environ[i]; i++) {
		if (!after_prefix(environ[i], PRELOAD_PREFIX))
			*kept++ = environ[i];
	}
	job->command = (char *)&job->envp[entries + 1];
	job->clone = LIBC(clone);
}

void summary_print(pid_t pid, const char *trace)
{
	uint32_t flags =
		summary_pending(pid) ? atomic_exchange(&pending.flags, 0) : 0;
	if (!flags)
		return;

	size_t entries = scan_environment(environ).count;
	struct pages pages = pages_map(
		sizeof(struct helper_job) + (entries + 1) * sizeof(char *) +
		length_of(library_dir()) + sizeof INSTALLED_COMMAND);
	struct helper_job *job = (struct helper_job *)pages.data;
	if (!job)
		return;
	prepare(job, entries, trace, flags & OUTPUT_IS_TEMPORARY);

	/* The program's handlers must not run in a helper. */
	uint64_t all = UINT64_MAX, mask = 0;
	SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof mask);
	run_helper(job, run_intermediate, job->stacks[0]);
	SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
	pages_unmap(&pages);
}
