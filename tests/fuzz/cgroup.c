/* The input is /proc/self/cgroup, and also each file of the root cgroups. */

#include "sys/cgroup.h"
#include "fuzz/target.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>

static char root[] = "/tmp/phasetrace-cgroup-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static void remove_tree(void)
{
	nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* as_file() has the same path each time, so links to it last. */
static void make_tree(const char *input)
{
	static const char *const dirs[] = {
		"proc",
		"proc/self",
		"sys",
		"sys/fs",
		"sys/fs/cgroup",
		"sys/fs/cgroup/cpu",
		"sys/fs/cgroup/memory",
		NULL,
	};
	static const char *const files[] = {
		"proc/self/cgroup",
		"sys/fs/cgroup/cpu.max",
		"sys/fs/cgroup/memory.max",
		"sys/fs/cgroup/memory.events",
		"sys/fs/cgroup/cpu/cpu.cfs_quota_us",
		"sys/fs/cgroup/cpu/cpu.cfs_period_us",
		"sys/fs/cgroup/memory/memory.limit_in_bytes",
		"sys/fs/cgroup/memory/memory.oom_control",
		NULL,
	};
	int dir = mkdtemp(root) ? open(root, O_RDONLY) : -1, failed = 0;

	assert(dir >= 0);
	atexit(remove_tree);
	for (size_t i = 0; dirs[i]; i++)
		failed |= mkdirat(dir, dirs[i], 0700);
	for (size_t i = 0; files[i]; i++)
		failed |= symlinkat(input, dir, files[i]);
	assert(!failed);
	close(dir);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *input;
	const char *path = as_file(data, size);
	struct pt_machine machine;

	if (!input)
		make_tree(input = path);
	cgroup_read(root, &machine);
	assert(machine.memory_limit_bytes == PT_UNMEASURED ||
	       machine.memory_limit_bytes <= INT64_MAX);
	return 0;
}
