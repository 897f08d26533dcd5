#include "record/machine.h"

#include "sys/cgroup.h"
#include "sys/real.h"
#include "sys/schedstat.h"
#include "sys/usage.h"

enum {
	LONG_WAIT_NS = 20 * 1000 * 1000,
};

void batch_add_end_detail(struct batch *batch, const struct pt_end *end,
                          uint32_t shmem_kib)
{
	struct pt_end_detail detail = {
		.stamp = end->stamp,
		.threads = own_schedstat(end->user_ns + end->system_ns),
		.shmem_kib = shmem_kib,
	};

	if (detail.threads.wait_ns >= LONG_WAIT_NS)
		detail.cores = (uint16_t)usable_cores();
	if (batch_open(batch, &detail, sizeof detail))
		batch_seal(batch, PT_END_DETAIL);
}

void batch_add_machine(struct batch *batch, struct pt_stamp stamp)
{
	struct pt_machine machine = { stamp, .idle_ns = PT_UNMEASURED };

	cgroup_read("", &machine);
	if (batch_open(batch, &machine, sizeof machine))
		batch_seal(batch, PT_MACHINE);
}

pt_cgroup_function phasetrace_read_cgroup;

PT_EXPORT void phasetrace_read_cgroup(const char *root,
                                      struct pt_machine *machine)
{
	cgroup_read(root, machine);
}
