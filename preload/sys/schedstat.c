#include "sys/schedstat.h"

#include "sys/bytes.h"
#include "sys/kernel.h"

#include <dirent.h>

enum {
	/* Threads that ran for less than this in all are not worth listing. */
	LEAST_THREADS_NS = 2 * 1000 * 1000,
};

static void add_thread(struct pt_schedstat *sum, int dir, const char *path)
{
	char text[64];
	const char *next = text;

	read_text(dir, path, text, sizeof text);
	sum->run_ns += take_decimal(&next);
	sum->wait_ns += take_decimal(&next);
}

static struct pt_schedstat all_threads(int dir)
{
	struct pt_schedstat sum = { 0 };
	_Alignas(struct dirent64) char entries[512] = { 0 };
	char path[sizeof "4294967295/schedstat"];
	long size;

	while ((size = SYSCALL(SYS_getdents64, dir, entries, sizeof entries)) >
	       0) {
		for (long at = 0; at < size;) {
			const struct dirent64 *entry = (void *)&entries[at];
			const char *name = entry->d_name;
			unsigned tid = (unsigned)take_decimal(&name);

			at += entry->d_reclen;
			put_text(put_decimal(path, tid), "/schedstat");
			if (tid)
				add_thread(&sum, dir, path);
		}
	}
	return sum;
}

struct pt_schedstat own_schedstat(uint64_t cpu_ns)
{
	struct pt_schedstat sum = { 0 };

	add_thread(&sum, AT_FDCWD, "/proc/self/schedstat");
	if (sum.run_ns == 0 || cpu_ns < sum.run_ns + LEAST_THREADS_NS)
		return sum;

	int dir = sys_open(AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY);
	if (dir >= 0) {
		sum = all_threads(dir);
		sys_close(dir);
	}
	return sum;
}
