#include "markers/base/readable.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel reads a new signal mask before it rejects what to do with it. */
static bool page_readable(uintptr_t page)
{
	const int no_such_action = -1;

	return page != 0 &&
	       syscall(SYS_rt_sigprocmask, no_such_action, page, NULL,
	               _NSIG / 8) != 0 &&
	       errno == EINVAL;
}

bool readable(const void *start, size_t size)
{
	uintptr_t first = (uintptr_t)start, end;

	if (__builtin_add_overflow(first, size, &end))
		return false;
	for (uintptr_t page = first - first % SMALLEST_PAGE; page < end;
	     page += SMALLEST_PAGE) {
		if (!page_readable(page))
			return false;
	}
	return true;
}
