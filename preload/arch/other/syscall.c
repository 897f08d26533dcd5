/*
 * For machines with no assembly here. They have no vfork hook either, so a
 * vfork child is treated like that of a raw clone.
 */

#include "sys/kernel.h"

#include "sys/real.h"

#include <errno.h>
#include <unistd.h>

long raw_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	int saved_errno = errno;
	long result = REAL(syscall)(number, a, b, c, d, e, f);

	if (result == -1)
		result = -errno;
	errno = saved_errno;
	return result;
}
