/*
 * usage: read_cgroup LIBRARY ROOT
 * Prints the CPU quota, memory limit and OOM kills that the library finds in a
 * made-up tree of /proc and /sys. An unknown value is -1.
 */

#include "format/machine_records.h"

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
	pt_cgroup_function *read_cgroup =
		library ? dlsym(library, PT_CGROUP_SYMBOL) : NULL;
	struct pt_machine machine;

	if (!read_cgroup)
		return 2;
	read_cgroup(argv[2], &machine);
	printf("%lld %lld %lld\n", (long long)machine.quota_millicores,
	       (long long)machine.memory_limit_bytes,
	       (long long)machine.oom_kills);
	return 0;
}
