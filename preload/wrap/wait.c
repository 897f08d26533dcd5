/* The wait calls. We call libc's own, so they stay cancellation points. */

#include "session/children.h"
#include "session/session.h"
#include "sys/real.h"

#include <errno.h>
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

/* It is in newer glibcs only. This symbol came with 2.32. */
static bool wait4_is_cancellable(void)
{
	static void *_Atomic newer_symbol;

	if (!newer_symbol)
		newer_symbol = symbol_anywhere("__libc_single_threaded");
	return newer_symbol != NULL;
}

static pid_t traced_waitpid(pid_t pid, int *status, int options)
{
	int own_status;

	if (!session_is_recording())
		return REAL(waitpid)(pid, status, options);

	/*
	 * wait4 reaps the same child and also tells us what it cost. But
	 * another preloaded library may wrap only waitpid.
	 */
	if (!session.has_other_preloads && wait4_is_cancellable())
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

#if __SIZEOF_LONG__ == 4

/* What a 32-bit program that has a 64-bit time_t takes for struct rusage. */
struct rusage_time64 {
	int64_t user_s, user_us, system_s, system_us;
	long max_rss_kib, others[13];
};

pid_t __wait3_time64(int *status, int options, struct rusage_time64 *usage);
pid_t __wait4_time64(pid_t pid, int *status, int options,
                     struct rusage_time64 *usage);

PT_EXPORT pid_t __wait4_time64(pid_t pid, int *status, int options,
                               struct rusage_time64 *usage)
{
	bool recording = session_is_recording();
	typeof(__wait4_time64) *real = LIBC(__wait4_time64);
	struct rusage_time64 own_usage;
	int own_status;

	if (!real) {
		errno = ENOSYS;
		return -1;
	}
	if (!recording)
		return real(pid, status, options, usage);
	status = status ? status : &own_status;
	usage = usage ? usage : &own_usage;

	struct wait_call call = wait_begin(!(options & WNOHANG), true);
	pid_t child = real(pid, status, options, usage);
	if (child <= 0)
		return child;

	struct rusage narrow = {
		.ru_utime = { (long)usage->user_s, (long)usage->user_us },
		.ru_stime = { (long)usage->system_s, (long)usage->system_us },
		.ru_maxrss = usage->max_rss_kib,
	};
	return after_wait(&call, child, status, &narrow);
}

PT_EXPORT pid_t __wait3_time64(int *status, int options,
                               struct rusage_time64 *usage)
{
	return __wait4_time64(-1, status, options, usage);
}

#endif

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
		reap_record(&call, info->si_pid, info->si_status << 8, NULL, 0);
	else if (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED)
		reap_record(&call, info->si_pid, info->si_status, NULL, 0);
	return 0;
}
