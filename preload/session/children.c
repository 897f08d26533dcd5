#include "session/children.h"

#include "record/append.h"
#include "record/machine.h"
#include "record/start.h"
#include "session/identity.h"
#include "session/make.h"
#include "session/module_loader.h"
#include "sys/clock.h"
#include "sys/file_path.h"
#include "sys/kernel.h"
#include "sys/pointer_check.h"
#include "sys/real.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>

static _Atomic uint64_t last_spawn_ns;
static atomic_uint reaps;

static uint64_t unique_spawn_time(void)
{
	uint64_t now = monotonic_ns(), last = last_spawn_ns, time;

	do {
		time = now > last ? now : last + 1;
	} while (!atomic_compare_exchange_weak(&last_spawn_ns, &last, time));
	return time;
}

struct pt_stamp spawn_begin(void)
{
	real_find_all();
	trace_flush();

	struct pt_stamp spawn = { .process = identity_ensure_start() };
	spawn.time_ns = unique_spawn_time();
	module_before_spawn(spawn.time_ns);
	return spawn;
}

void spawn_record(struct pt_stamp spawn, enum pt_spawn_method method, int child,
                  const char *command)
{
	struct memory_use memory = current_memory();
	struct pt_spawn record = {
		.stamp = spawn,
		.child = (uint32_t)child,
		.rss_kib = memory.rss_kib,
		.anonymous_kib = memory.anonymous_kib,
		.method = (uint8_t)method,
	};

	trace_record(PT_SPAWN, &record, sizeof record, command);
}

struct pt_stamp opaque_record(const char *output, const struct handoff *handoff,
                              enum pt_opaque_cause cause,
                              const struct target *target, const char *invoked,
                              char *const *argv)
{
	uint64_t child = pt_child_id(handoff->parent, handoff->spawn_ns);
	struct pt_start start = handoff_start(handoff, child, monotonic_ns());
	char link[DESCRIPTOR_LINK_SIZE] = "";
	struct program program = {
		.link = link,
		.file = target->path,
		.invoked = invoked,
		.argv = argv && list_is_readable(argv)
		                ? argv
		                : (char *const[]){ NULL },
	};
	struct batch batch;

	start.opaque_cause = (uint8_t)cause;
	int fd = sys_open(target->dir, target->path, O_PATH);
	if (fd >= 0)
		descriptor_link(link, fd);
	batch_start(&batch);
	batch_add_start(&batch, &start, &program);
	if (fd >= 0)
		sys_close(fd);

	append_to(output, batch.data, batch.size);
	batch_release(&batch);
	return start.stamp;
}

struct wait_call wait_begin(bool blocks, bool gives_usage)
{
	struct wait_call call = { .began_ns = blocks ? monotonic_ns() : 0 };

	if (!gives_usage) {
		call.reaps_before = reaps;
		call.children_before = children_cpu_time();
	}
	return call;
}

static void add_usage(struct pt_reap *reap, const struct wait_call *call,
                      const struct rusage *usage)
{
	struct cpu_time cpu = usage ? cpu_time_of(usage) : children_cpu_time();

	/* Subtraction fails if another thread has reaped meanwhile. */
	if (reaps++ != call->reaps_before && !usage)
		return;

	reap->flags |= PT_HAS_USAGE;
	reap->user_ns = cpu.user_ns - call->children_before.user_ns;
	reap->system_ns = cpu.system_ns - call->children_before.system_ns;
	if (usage)
		reap->max_rss_kib = (uint32_t)usage->ru_maxrss;
}

void reap_record(const struct wait_call *call, int child, int status,
                 const struct rusage *usage, enum pt_reap_flag flags)
{
	uint64_t now = monotonic_ns();
	struct pt_reap reap = {
		.stamp = { identity_ensure_start(), now },
		.blocked_ns = call->began_ns ? now - call->began_ns : 0,
		.child = (uint32_t)child,
		.status = (uint32_t)status,
		.max_rss_kib = PT_UNKNOWN,
		.rss_kib = current_memory().rss_kib,
		.flags = (uint8_t)flags,
	};
	struct batch batch;

	add_usage(&reap, call, usage);
	batch_start(&batch);
	batch_open(&batch, &reap, sizeof reap);
	batch_seal(&batch, PT_REAP);
	batch_add_make_job(&batch, reap.stamp, child);
	/* Our cgroup can tell whether this was the OOM killer. */
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
		batch_add_machine(&batch, reap.stamp);
	trace_append(batch.data, batch.size);
	batch_release(&batch);
}
