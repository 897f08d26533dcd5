#include "launch/sampler/sharing.h"

#include "base/clock.h"
#include "base/memory.h"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	WALK_NS_PER_KIB = 8,
	STABLE_DIVISOR = 256,
	/* Below this drift, as among a shell's forks, the estimate will do. */
	WORTH_MEASURING = 1 << 20,
};

/* A process and its forks that have not called exec, the oldest first. */
struct fork_group {
	struct tracked_process **members;
	size_t count;
};

void sharing_estimate(struct tracked_process *process,
                      const struct tracked_process *parent)
{
	int64_t bytes = process->memory.anonymous_bytes;

	if (!known(bytes))
		return;
	if (!known(process->counted_bytes)) {
		int64_t inherited = bytes;

		if (parent && parent->stat.layout == process->stat.layout)
			inherited = MIN(bytes, parent->memory.anonymous_bytes);
		process->shared_bytes =
			process->stat.forked ? MAX(inherited, 0) : 0;
		process->inherited_bytes = process->shared_bytes;
		process->counted_bytes = process->shared_bytes;
		process->counted_faults = 0;
	}

	int64_t touched = (process->stat.faults - process->counted_faults) *
	                  getpagesize();
	int64_t growth = bytes - process->counted_bytes;
	int64_t copied = MAX(touched - MAX(growth, 0), 0);
	process->shared_bytes =
		MIN(MAX(process->shared_bytes - copied, 0), bytes);
	process->counted_bytes = bytes;
	process->counted_faults = process->stat.faults;
	/* Pages that the original process adds are certainly not shared. */
	process->fresh_drift_bytes = process->stat.forked
	                                     ? MAX(touched, llabs(growth))
	                                     : copied + MAX(-growth, 0);
	process->drift_bytes += process->fresh_drift_bytes;
}

/* A real fork starts with fewer pages than its parent. */
bool sharing_borrows_memory(struct proc *proc, struct tracked_process *child)
{
	struct proc_entry parent = { .pid = child->stat.parent };
	long order = syscall(SYS_kcmp, child->entry.pid, parent.pid, KCMP_VM,
	                     0L, 0L);

	if (order >= 0)
		return order == 0;
	return proc_memory_now(proc, &child->entry).rss_bytes ==
	       proc_memory_now(proc, &parent).rss_bytes;
}

/* Reads each member's excess: its anonymous memory minus its Pss_Anon. */
static bool read_excesses(struct proc *proc, struct fork_group group,
                          int64_t *excesses)
{
	for (size_t i = 0; i < group.count; i++) {
		struct tracked_process *member = group.members[i];

		excesses[i] = UNKNOWN;
		if (i > 0 && sharing_borrows_memory(proc, member))
			continue;

		struct proc_memory memory =
			proc_memory_shared(proc, member->entry.pid);
		excesses[i] = measure_subtract(memory.anonymous_bytes,
		                               memory.proportional_bytes);
		if (!known(excesses[i]))
			return false;
	}
	return true;
}

/* If memory changed between the walks, their results do not add up. */
static bool stayed_stable(struct proc *proc, struct fork_group group)
{
	int64_t bytes = 0, faults = 0;

	for (size_t i = 0; i < group.count; i++) {
		struct tracked_process *member = group.members[i];
		struct proc_stat now;

		if (!proc_stat(proc, &member->entry, &now))
			return false;
		faults += now.faults - member->stat.faults;
		bytes += member->memory.anonymous_bytes;
	}
	return faults * getpagesize() <= bytes / STABLE_DIVISOR;
}

/*
 * The oldest member is charged in full, so its excess is also deducted from the
 * others. A fork that we have not found yet inflates every excess, so we never
 * deduct more than the forks inherited.
 */
static void apportion(struct fork_group group, const int64_t *excesses)
{
	int64_t others = 0, inherited = 0;

	for (size_t i = 1; i < group.count; i++) {
		if (!known(excesses[i]))
			continue;
		others += excesses[i];
		inherited += group.members[i]->inherited_bytes;
	}

	int64_t deducted = MIN(others + excesses[0], inherited);
	double scale = others ? (double)deducted / (double)others : 0;
	for (size_t i = 1; i < group.count; i++) {
		struct tracked_process *member = group.members[i];
		int64_t bytes = member->memory.anonymous_bytes;
		int64_t shared =
			known(excesses[i])
				? (int64_t)(scale * (double)excesses[i])
				: bytes;

		member->shared_bytes = MIN(shared, bytes);
	}
}

static void measure(struct proc *proc, struct fork_group group,
                    int64_t *credit_ns)
{
	int64_t started = clock_read(CLOCK_THREAD_CPUTIME_ID);
	int64_t *excesses = ALLOCATE(int64_t, group.count);

	if (read_excesses(proc, group, excesses) && stayed_stable(proc, group))
		apportion(group, excesses);
	for (size_t i = 0; i < group.count; i++)
		group.members[i]->drift_bytes = 0;
	free(excesses);
	*credit_ns -= clock_read(CLOCK_THREAD_CPUTIME_ID) - started;
}

/*
 * Walks are expensive, so they are saved for a group whose memory has changed
 * and is now stable. A fork that we only just found is likely to exec soon.
 */
static bool deserves_measuring(struct fork_group group, int64_t credit_ns)
{
	int64_t bytes = 0, drift = 0, fresh_drift = 0;
	bool has_old_fork = false;

	for (size_t i = 0; i < group.count; i++) {
		const struct tracked_process *member = group.members[i];

		bytes += member->memory.anonymous_bytes;
		drift += member->drift_bytes;
		fresh_drift += member->ran ? member->fresh_drift_bytes : 0;
		has_old_fork |=
			i > 0 && member->stat.forked && member->written.pid;
	}

	int64_t slight = bytes / STABLE_DIVISOR;
	return has_old_fork && drift > MAX(slight, WORTH_MEASURING) &&
	       fresh_drift <= slight &&
	       bytes / 1024 * WALK_NS_PER_KIB <= credit_ns;
}

static int compare_layout(const void *left, const void *right)
{
	const struct tracked_process *a =
		*(struct tracked_process *const *)left;
	const struct tracked_process *b =
		*(struct tracked_process *const *)right;

	if (a->stat.layout != b->stat.layout)
		return COMPARE(a->stat.layout, b->stat.layout);
	return COMPARE(a, b);
}

void sharing_update(struct proc *proc, struct tracked_list *processes,
                    int64_t *credit_ns)
{
	VECTOR(struct tracked_process *) living = { 0 };

	FOR_EACH (process, &processes->list) {
		if (process->state != ENDED && known(process->counted_bytes))
			VECTOR_PUSH(&living, process);
	}
	VECTOR_SORT(&living, compare_layout);

	for (size_t first = 0; first < living.count;) {
		struct fork_group group = { &living.items[first], 1 };

		while (++first < living.count &&
		       living.items[first]->stat.layout ==
		               group.members[0]->stat.layout)
			group.count++;
		group.members[0]->shared_bytes = 0;
		if (group.count == 1)
			group.members[0]->drift_bytes = 0;
		else if (deserves_measuring(group, *credit_ns))
			measure(proc, group, credit_ns);
	}
	VECTOR_RELEASE(&living);
}
