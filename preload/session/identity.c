#include "session/identity.h"

#include "record/append.h"
#include "record/machine.h"
#include "record/start.h"
#include "sys/clock.h"
#include "sys/kernel.h"
#include "sys/usage.h"

enum {
	/* A shorter life is not worth the cost of reading its CPU wait. */
	DETAIL_AFTER_NS = 2 * 1000 * 1000,
	/* The same for a root's cgroup. */
	MACHINE_AFTER_NS = 20 * 1000 * 1000,
};

_Thread_local struct vfork_state vfork_state;

static struct identity self;

void identity_set(const struct pt_start *start)
{
	self = (struct identity){
		.id = start->stamp.process,
		.parent = start->parent,
		.spawn_ns =
			start->parent ? start->spawn_ns : start->stamp.time_ns,
		.pid = (pid_t)start->pid,
		.has_start = true,
	};
}

static struct identity child_of_self(uint64_t spawn_ns, pid_t pid)
{
	return (struct identity){
		.id = pt_child_id(self.id, spawn_ns),
		.parent = self.id,
		.spawn_ns = spawn_ns,
		.pid = pid,
	};
}

void identity_forked(uint64_t spawn_ns)
{
	self = child_of_self(spawn_ns, sys_getpid());
}

struct identity identity_of_caller(void)
{
	pid_t pid = sys_getpid();
	if (pid == self.pid)
		return self;

	/* We did not see a raw clone happen, so its spawn time is now. */
	struct identity child = child_of_self(
		vfork_state.spawn_ns ? vfork_state.spawn_ns : monotonic_ns(),
		pid);
	child.shares_memory = true;
	return child;
}

static void record_fork_start(const struct identity *forked)
{
	struct pt_start start = {
		.stamp = { forked->id, monotonic_ns() },
		.parent = forked->parent,
		.spawn_ns = forked->spawn_ns,
		.pid = (uint32_t)forked->pid,
		.flags = PT_FORKED,
	};
	struct batch batch;

	batch_start(&batch);
	batch_open(&batch, &start, sizeof start);
	batch_seal(&batch, PT_START);
	if (forked->pid == 1)
		batch_add_origin(&batch, start.stamp);
	trace_append(batch.data, batch.size);
	batch_release(&batch);
}

uint64_t identity_ensure_start(void)
{
	if (!self.has_start && sys_getpid() == self.pid) {
		self.has_start = true;
		record_fork_start(&self);
	}
	return self.id;
}

static void record_end(const struct identity *caller, const struct pt_end *end,
                       uint32_t shmem_kib)
{
	uint64_t lived_ns = end->stamp.time_ns - caller->spawn_ns;
	struct batch batch;

	batch_start(&batch);
	batch_open(&batch, end, sizeof *end);
	batch_seal(&batch, PT_END);
	if (lived_ns >= DETAIL_AFTER_NS)
		batch_add_end_detail(&batch, end, shmem_kib);
	/* After an exec, the new image does not know that it is the root. */
	if (!caller->parent &&
	    (lived_ns >= MACHINE_AFTER_NS || end->ending == PT_EXECUTING))
		batch_add_machine(&batch, end->stamp);
	trace_append(batch.data, batch.size);
	batch_release(&batch);
}

struct pt_stamp identity_end(const struct identity *caller,
                             enum pt_ending ending, uint32_t exit_code)
{
	if (caller->shares_memory)
		record_fork_start(caller);
	else
		identity_ensure_start();

	struct memory_status memory = memory_status();
	struct cpu_time own = own_cpu_time(), children = children_cpu_time();
	struct pt_end end = {
		.stamp = { caller->id, monotonic_ns() },
		.user_ns = own.user_ns,
		.system_ns = own.system_ns,
		.children_ns = children.user_ns + children.system_ns,
		.peak_rss_kib = memory.peak_rss_kib,
		.rss_kib = memory.rss_kib,
		.anonymous_kib = memory.anonymous_kib,
		.exit_code = exit_code,
		.ending = (uint8_t)ending,
	};
	record_end(caller, &end, memory.shmem_kib);
	return end.stamp;
}
