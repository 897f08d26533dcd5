/*
 * syscall and prctl. A program can exit or exec through syscall. Either can
 * install a seccomp filter, which might kill it for our next system call.
 */

#include "session/execute.h"
#include "session/files.h"
#include "session/identity.h"
#include "session/module_loader.h"
#include "session/session.h"
#include "sys/kernel.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

enum {
	MAX_ARGUMENTS = 6
};

/* Reading more than were passed is harmless; libc does the same. */
#define TAKE_ARGUMENTS(arguments, last, count)                                 \
	do {                                                                   \
		va_list list;                                                  \
		va_start(list, last);                                          \
		for (int i = 0; i < (count); i++)                              \
			(arguments)[i] = va_arg(list, long);                   \
		va_end(list);                                                  \
	} while (0)

static bool installs_filter(long number, const long *args)
{
	/* Libraries test for support with a NULL filter, which fails. */
	if (number == SYS_prctl)
		return args[0] == PR_SET_SECCOMP &&
		       (args[1] == SECCOMP_MODE_STRICT || args[2]);
	return number == SYS_seccomp &&
	       ((args[0] == SECCOMP_SET_MODE_STRICT && !args[1]) ||
	        (args[0] == SECCOMP_SET_MODE_FILTER && args[2]));
}

/* A vfork child shares its parent's memory, but its filter is its own. */
static void before_syscall(long number, const long *args)
{
	if (!session_is_recording())
		return;

	if (number == SYS_exit_group) {
		session_exit(args[0] & 0xff);
	} else if (installs_filter(number, args) && !vfork_state.spawn_ns) {
		module_disable();
		files_before_end(true);
		session.state = SESSION_SECCOMP;
	}
}

PT_EXPORT int prctl(int option, ...)
{
	long args[MAX_ARGUMENTS] = { option };

	TAKE_ARGUMENTS(args + 1, option, 4);
	before_syscall(SYS_prctl, args);
	return REAL(prctl)(option, args[1], args[2], args[3], args[4]);
}

#if __SIZEOF_LONG__ == 4
/* The same function, as programs with a 64-bit time_t call it. */
PT_EXPORT int __prctl_time64(int option, ...)
	__attribute__((nothrow, leaf, alias("prctl")));
#endif

PT_EXPORT long syscall(long number, ...)
{
	long args[MAX_ARGUMENTS];

	TAKE_ARGUMENTS(args, number, MAX_ARGUMENTS);
	before_syscall(number, args);
	if (number == SYS_execve)
		return traced_exec(&(struct exec_call){
			REAL_execve,
			{ AT_FDCWD, (const char *)args[0], 0, false },
			(char *const *)args[1],
			(char *const *)args[2],
		});
	return REAL(syscall)(number, args[0], args[1], args[2], args[3],
	                     args[4], args[5]);
}
