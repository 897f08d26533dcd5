/* The exit functions that run no atexit handler. */

#include "session/session.h"
#include "sys/real.h"

#include <stdlib.h>
#include <unistd.h>

static _Noreturn void leave(enum real_function function, int status)
{
	session_exit(status & 0xff);

	void (*real)(int) = real_address(function);
	real(status);
	__builtin_unreachable();
}

PT_EXPORT void _exit(int status)
{
	leave(REAL__exit, status);
}

PT_EXPORT void _Exit(int status)
{
	leave(REAL__exit, status);
}

PT_EXPORT void quick_exit(int status)
{
	leave(REAL_quick_exit, status);
}
