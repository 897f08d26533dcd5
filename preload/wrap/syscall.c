/*
 * syscall and prctl. A program may leave or exec through the first, and install
 * a seccomp filter through either, which might kill it for our next system
 * call.
 */

#include "session/execute.h"
#include "session/identity.h"
#include "session/session.h"
#include "sys/kernel.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

enum {
	MOST_ARGUMENTS = 6
};

struct arguments {
	long at[MOST_ARGUMENTS];
};

/* Reading more than were passed is harmless; libc does the same. */
#define TAKE_ARGUMENTS(arguments, last, count)                                 \
	do {                                                                   \
		va_list list;                                                  \
		va_start(list, last);                                          \
		for (int i = 0; i < (count); i++)                              \
			(arguments).at[i] = va_arg(list, long);                \
		va_end(list);                                                  \
	} while (0)

/* A vfork child's filter is not its parent's, though its memory is. */
static long after_seccomp(long result)
{
	if (result >= 0 && session.state == SESSION_ON && !vfork_state.spawn_ns)
		session.state = SESSION_CONFINED;
	return result;
}

PT_EXPORT int prctl(int option, ...)
{
	struct arguments args;

	TAKE_ARGUMENTS(args, option, 4);
	session_is_recording();

	int result = REAL(prctl)(option, args.at[0], args.at[1], args.at[2],
	                         args.at[3]);
	return option == PR_SET_SECCOMP ? (int)after_seccomp(result) : result;
}

static bool installs_filter(long number, long operation)
{
	if (number == SYS_prctl)
		return operation == PR_SET_SECCOMP;
	return number == SYS_seccomp && (operation == SECCOMP_SET_MODE_STRICT ||
	                                 operation == SECCOMP_SET_MODE_FILTER);
}

PT_EXPORT long syscall(long number, ...)
{
	struct arguments args;

	TAKE_ARGUMENTS(args, number, MOST_ARGUMENTS);
	session_is_recording();

	const long *at = args.at;
	if (number == SYS_exit_group)
		session_exit(at[0] & 0xff);
	if (number == SYS_execve)
		return traced_exec(&(struct exec_call){
			REAL_execve,
			{ AT_FDCWD, (const char *)at[0], 0, false },
			(char *const *)at[1],
			(char *const *)at[2],
		});

	long result =
		REAL(syscall)(number, at[0], at[1], at[2], at[3], at[4], at[5]);
	return installs_filter(number, at[0]) ? after_seccomp(result) : result;
}
