/* The wait calls. We call libc's own, so they stay cancellation points. */

#include "session/children.h"
#include "session/session.h"
#include "sys/real.h"

#include <stddef.h>
#include <sys/wait.h>

/* A stopped or continued child has not finished yet. */
static pid_t after_wait(const struct wait_call *call, pid_t child,
                        const int *status, const struct rusage *usage)
{
	if (child > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status)))
		reap_record(call, child, *status, usage, 0);
	return child;
}

static pid_t traced_wait4(pid_t pid, int *status, int options,
                          struct rusage *usage)
{
	struct rusage own_usage;
	int own_status;

	if (!session_is_recording())
		return REAL(wait4)(pid, status, options, usage);

	/* The caller's pointers go to the kernel, which checks them. */
	status = status ? status : &own_status;
	usage = usage ? usage : &own_usage;

	struct wait_call call = wait_begin(!(options & WNOHANG), true);
	return after_wait(&call, REAL(wait4)(pid, status, options, usage),
	                  status, usage);
}

static pid_t traced_waitpid(pid_t pid, int *status, int options)
{
	int own_status;

	if (!session_is_recording())
		return REAL(waitpid)(pid, status, options);

	/*
	 * wait4 reaps the same child and also tells us what it cost. But
	 * another preloaded library may wrap only waitpid, and only in glibc is
	 * wait4 a point of cancellation too.
	 */
	if (!session.has_other_preloads && libc_is_glibc())
		return traced_wait4(pid, status, options, NULL);

	status = status ? status : &own_status;
	struct wait_call call = wait_begin(!(options & WNOHANG), false);
	return after_wait(&call, REAL(waitpid)(pid, status, options), status,
	                  NULL);
}

PT_EXPORT pid_t wait(int *status)
{
	return traced_waitpid(-1, status, 0);
}

PT_EXPORT pid_t waitpid(pid_t pid, int *status, int options)
{
	return traced_waitpid(pid, status, options);
}

PT_EXPORT pid_t wait3(int *status, int options, struct rusage *usage)
{
	return traced_wait4(-1, status, options, usage);
}

PT_EXPORT pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
	return traced_wait4(pid, status, options, usage);
}

PT_EXPORT int waitid(idtype_t type, id_t id, siginfo_t *info, int options)
{
	siginfo_t own_info;

	if (!session_is_recording() || options & WNOWAIT)
		return REAL(waitid)(type, id, info, options);

	info = info ? info : &own_info;
	struct wait_call call = wait_begin(!(options & WNOHANG), false);
	int result = REAL(waitid)(type, id, info, options);
	if (result != 0)
		return result;

	if (info->si_code == CLD_EXITED)
		reap_record(&call, info->si_pid, W_EXITCODE(info->si_status, 0),
		            NULL, 0);
	else if (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED)
		reap_record(&call, info->si_pid, W_EXITCODE(0, info->si_status),
		            NULL, 0);
	return 0;
}
