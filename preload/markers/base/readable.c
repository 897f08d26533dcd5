#include "markers/base/readable.h"

#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* rt_sigprocmask reads the mask (EFAULT) before it checks `how` (EINVAL). */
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
	for (uintptr_t page = first - first % MIN_PAGE_SIZE; page < end;
	     page += MIN_PAGE_SIZE) {
		if (!page_readable(page))
			return false;
	}
	return true;
}
