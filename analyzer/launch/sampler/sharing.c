#include "launch/sampler/sharing.h"

#include "base/clock.h"
#include "base/memory.h"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	WALK_NS_PER_KIB = 8,
	STILLNESS_DIVISOR = 256,
	/* With less in doubt, as among a shell's forks, the estimate will do.
	 */
	WORTH_MEASURING = 1 << 20,
};

/* Processes that run copies of one image, the eldest first. */
struct family {
	struct watched **members;
	size_t count;
};

void sharing_estimate(struct watched *process, const struct watched *parent)
{
	int64_t bytes = process->memory.anonymous_bytes;

	if (!known(bytes))
		return;
	if (!known(process->counted_bytes)) {
		int64_t inherited = bytes;

		if (parent && parent->state.layout == process->state.layout)
			inherited = MIN(bytes, parent->memory.anonymous_bytes);
		process->shared_bytes =
			process->state.forked ? MAX(inherited, 0) : 0;
		process->inherited_bytes = process->shared_bytes;
		process->counted_bytes = process->shared_bytes;
		process->counted_faults = 0;
	}

	int64_t touched = (process->state.faults - process->counted_faults) *
	                  getpagesize();
	int64_t growth = bytes - process->counted_bytes;
	int64_t copied = MAX(touched - MAX(growth, 0), 0);
	process->shared_bytes =
		MIN(MAX(process->shared_bytes - copied, 0), bytes);
	process->counted_bytes = bytes;
	process->counted_faults = process->state.faults;
	/* Pages that the eldest adds are its own for sure. */
	process->fresh_doubt_bytes = process->state.forked
	                                     ? MAX(touched, llabs(growth))
	                                     : copied + MAX(-growth, 0);
	process->doubt_bytes += process->fresh_doubt_bytes;
}

/* True after vfork. A real fork starts with fewer pages than its parent. */
static bool borrows_memory(struct proc *proc, struct watched *child)
{
	struct proc_entry parent = { .pid = child->state.parent };
	long order = syscall(SYS_kcmp, child->entry.pid, parent.pid, KCMP_VM,
	                     0L, 0L);

	if (order >= 0)
		return order == 0;
	return proc_memory_now(proc, &child->entry).rss_bytes ==
	       proc_memory_now(proc, &parent).rss_bytes;
}

/* Fills in what each holds beyond its proportional share. */
static bool read_excesses(struct proc *proc, struct family family,
                          int64_t *excesses)
{
	for (size_t i = 0; i < family.count; i++) {
		struct watched *member = family.members[i];

		excesses[i] = UNKNOWN;
		if (i > 0 && borrows_memory(proc, member))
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

/* Walks that saw different moments do not add up: the estimate is better. */
static bool held_still(struct proc *proc, struct family family)
{
	int64_t bytes = 0, faults = 0;

	for (size_t i = 0; i < family.count; i++) {
		struct watched *member = family.members[i];
		struct proc_state now;

		if (!proc_state(proc, &member->entry, &now))
			return false;
		faults += now.faults - member->state.faults;
		bytes += member->memory.anonymous_bytes;
	}
	return faults * getpagesize() <= bytes / STILLNESS_DIVISOR;
}

/*
 * The eldest keeps its excess, so the others give up that much more. A relative
 * that we have yet to meet adds to every excess, so what they inherited is the
 * limit.
 */
static void apportion(struct family family, const int64_t *excesses)
{
	int64_t others = 0, inherited = 0;

	for (size_t i = 1; i < family.count; i++) {
		if (!known(excesses[i]))
			continue;
		others += excesses[i];
		inherited += family.members[i]->inherited_bytes;
	}

	int64_t given_up = MIN(others + excesses[0], inherited);
	double scale = others ? (double)given_up / (double)others : 0;
	for (size_t i = 1; i < family.count; i++) {
		struct watched *member = family.members[i];
		int64_t bytes = member->memory.anonymous_bytes;
		int64_t shared =
			known(excesses[i])
				? (int64_t)(scale * (double)excesses[i])
				: bytes;

		member->shared_bytes = MIN(shared, bytes);
	}
}

static void measure(struct proc *proc, struct family family, int64_t *credit_ns)
{
	int64_t started = clock_read(CLOCK_THREAD_CPUTIME_ID);
	int64_t *excesses = ALLOCATE(int64_t, family.count);

	if (read_excesses(proc, family, excesses) && held_still(proc, family))
		apportion(family, excesses);
	for (size_t i = 0; i < family.count; i++)
		family.members[i]->doubt_bytes = 0;
	free(excesses);
	*credit_ns -= clock_read(CLOCK_THREAD_CPUTIME_ID) - started;
}

/*
 * The budget is saved for a family that has changed and come to rest. A fork
 * that we have only just met is most likely about to exec.
 */
static bool deserves_measuring(struct family family, int64_t credit_ns)
{
	int64_t bytes = 0, doubt = 0, fresh_doubt = 0;
	bool settled = false;

	for (size_t i = 0; i < family.count; i++) {
		const struct watched *member = family.members[i];

		bytes += member->memory.anonymous_bytes;
		doubt += member->doubt_bytes;
		fresh_doubt += member->ran ? member->fresh_doubt_bytes : 0;
		settled |= i > 0 && member->state.forked && member->written.pid;
	}

	int64_t slight = bytes / STILLNESS_DIVISOR;
	return settled && doubt > MAX(slight, WORTH_MEASURING) &&
	       fresh_doubt <= slight &&
	       bytes / 1024 * WALK_NS_PER_KIB <= credit_ns;
}

static int compare_lineage(const void *left, const void *right)
{
	const struct watched *a = *(struct watched *const *)left;
	const struct watched *b = *(struct watched *const *)right;

	if (a->state.layout != b->state.layout)
		return COMPARE(a->state.layout, b->state.layout);
	return COMPARE(a, b);
}

void sharing_update(struct proc *proc, struct watch_list *processes,
                    int64_t *credit_ns)
{
	VECTOR(struct watched *) living = { 0 };

	FOR_EACH (process, &processes->list) {
		if (process->standing == ENDED ||
		    !known(process->counted_bytes))
			continue;
		VECTOR_PUSH(&living, process);
	}
	VECTOR_SORT(&living, compare_lineage);

	for (size_t first = 0; first < living.count;) {
		struct family family = { &living.items[first], 1 };

		while (++first < living.count &&
		       living.items[first]->state.layout ==
		               family.members[0]->state.layout)
			family.count++;
		family.members[0]->shared_bytes = 0;
		if (family.count == 1)
			family.members[0]->doubt_bytes = 0;
		else if (deserves_measuring(family, *credit_ns))
			measure(proc, family, credit_ns);
	}
	VECTOR_RELEASE(&living);
}
