#ifndef PT_SYS_KERNEL_H
#define PT_SYS_KERNEL_H

/*
 * System calls that bypass libc, whose own are cancellation points, set errno
 * and can be interposed. A failure is returned as a negative error number.
 */

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/types.h>

/* Defined under arch/. */
long raw_syscall(long number, long a, long b, long c, long d, long e, long f);

#define SYSCALL(...) SYSCALL_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define SYSCALL_PADDED(number, a, b, c, d, e, f, ...)                          \
	raw_syscall(number, (long)(a), (long)(b), (long)(c), (long)(d),        \
	            (long)(e), (long)(f))

#ifndef SYS_newfstatat
#define SYS_newfstatat SYS_fstatat64
#endif

/* Never blocks, acquires a controlling terminal, or leaks across an exec. */
static inline int sys_open(int dir, const char *path, int flags)
{
	flags |= O_CLOEXEC | O_NOCTTY | O_NONBLOCK | O_LARGEFILE;
	return (int)SYSCALL(SYS_openat, dir, path, flags, S_IRUSR | S_IWUSR);
}

static inline void sys_close(int fd)
{
	SYSCALL(SYS_close, fd);
}

static inline long sys_read(int fd, void *buffer, size_t size)
{
	return SYSCALL(SYS_read, fd, buffer, size);
}

/* Reads a short file in one call, and ends it with a NUL. Empty on failure. */
static inline void read_text(int dir, const char *path, char *text, size_t size)
{
	int fd = sys_open(dir, path, O_RDONLY);
	long length = fd < 0 ? 0 : sys_read(fd, text, size - 1);

	text[length > 0 ? length : 0] = '\0';
	if (fd >= 0)
		sys_close(fd);
}

/* `offset` is below 2 GB. */
static inline long sys_read_at(int fd, void *buffer, size_t size, long offset)
{
	return SYSCALL(SYS_preadv, fd, ((long[]){ (long)buffer, (long)size }),
	               1, offset);
}

static inline long sys_write(int fd, const void *data, size_t size)
{
	return SYSCALL(SYS_write, fd, data, size);
}

static inline int sys_stat(int dir, const char *path, struct stat *status,
                           int flags)
{
	*status = (struct stat){ 0 };
	return (int)SYSCALL(SYS_newfstatat, dir, path, status, flags);
}

static inline bool sys_can_access(const char *path, int mode)
{
	return SYSCALL(SYS_faccessat, AT_FDCWD, path, mode) == 0;
}

static inline pid_t sys_getpid(void)
{
	return (pid_t)SYSCALL(SYS_getpid);
}

static inline pid_t sys_getppid(void)
{
	return (pid_t)SYSCALL(SYS_getppid);
}

#endif
