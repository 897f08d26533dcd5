#include "sys/readable.h"

#include "sys/kernel.h"
#include "sys/valgrind.h"

#include <errno.h>
#include <linux/futex.h>

/*
 * Moving no waiters to the same futex does nothing, but first the kernel reads
 * the word. Sandboxes allow futex, and valgrind passes it on as it is.
 */
static bool page_readable(uintptr_t page)
{
	long result = SYSCALL(SYS_futex, page, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
	                      page, 0);

	return page != 0 && result != -EFAULT;
}

bool readable(const void *start, size_t size)
{
	uintptr_t page = (uintptr_t)start & -(uintptr_t)MIN_PAGE_SIZE, end;

	if (__builtin_add_overflow((uintptr_t)start, size, &end))
		return false;

	/* A page may begin with bytes that are freed or were never written. */
	valgrind_mute();
	while (page < end && page_readable(page))
		page += MIN_PAGE_SIZE;
	valgrind_unmute();
	return page >= end;
}
