#include "sys/clock.h"

#include "sys/kernel.h"
#include "sys/symbols.h"

#include <time.h>

#if defined SYS_clock_gettime64
#define READ_CLOCK SYS_clock_gettime64
#define VDSO_READ_CLOCK "__vdso_clock_gettime64"
#elif defined __aarch64__
#define READ_CLOCK SYS_clock_gettime
#define VDSO_READ_CLOCK "__kernel_clock_gettime"
#else
#define READ_CLOCK SYS_clock_gettime
#define VDSO_READ_CLOCK "__vdso_clock_gettime"
#endif

struct kernel_time {
	uint64_t seconds;
	uint64_t nanoseconds;
};

static int (*vdso_read_clock)(clockid_t clock, struct kernel_time *time);

void clock_start(void)
{
	vdso_read_clock = symbol_anywhere(VDSO_READ_CLOCK);
}

static uint64_t read_clock(clockid_t clock)
{
	struct kernel_time time = { 0 };

	if (vdso_read_clock)
		vdso_read_clock(clock, &time);
	else
		SYSCALL(READ_CLOCK, clock, &time);
	return time.seconds * 1000000000 + time.nanoseconds;
}

uint64_t monotonic_ns(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

uint64_t unix_ns(void)
{
	return read_clock(CLOCK_REALTIME);
}
